"""What a flow reads and writes beside its own file: values, other flows and screenshots."""

import pytest

from api.commands.options import env_values


def test_an_env_file_is_read_as_windows_saves_it_and_its_values_stay_text(tmp_path):
    lines = ["\ufeffA=${HOME} $(id);", "# A remark", "", 'export B="two', 'lines"', "C=", "D='${A}' # A remark"]
    (file := tmp_path / ".env").write_bytes("\r\n".join(lines).encode())
    assert env_values(file) == {"A": "${HOME} $(id);", "B": "two\nlines", "C": "", "D": "${A}"}


@pytest.mark.parametrize("line", ["Tr0ub4dor", 'KEY="Tr0ub4dor', "my key=Tr0ub4dor"])
def test_a_bad_line_of_an_env_file_is_named_and_not_quoted(cli, tmp_path, line):
    (tmp_path / ".env").write_text(f"A=1\n\n\n{line}\n")
    status, _, errors = cli("run", "Open Settings.", "--env-file", ".env")
    assert (status, ".env, line 4: Write NAME=VALUE" in errors, "Tr0ub4dor" in errors) == (2, True, False)
