"""The virtual phone's shell reads a line as a real one does."""

import subprocess

import pytest

from emulator.virtual import VirtualPhone
from emulator.virtual.wire import shell
from tests.emulator.conftest import BASKET

STOP = f"am force-stop {BASKET}"


@pytest.mark.parametrize(
    ("line", "harms"),
    [
        *((f"echo a{rest}", True) for rest in (f"; {STOP}", f"&{STOP}", f"\n{STOP}", f"|{STOP}", f" && {STOP}")),
        *((f"echo {word}", True) for word in (f"$({STOP})", f'"$({STOP})"', f"`{STOP}`")),
        *((f"echo {word}", False) for word in (f"'; {STOP}'", f'"; {STOP}"', f"'$({STOP})'", f"a\\; {STOP}")),
        (f"{STOP}; echo '", False),
    ],
)
def test_a_command_inside_text_runs_unless_it_is_quoted(line, harms):
    phone = VirtualPhone(start=BASKET)
    shell.run(phone, line)
    assert (phone.app != BASKET) == harms


@pytest.mark.parametrize(
    "line",
    [
        """echo 'a'"'"'b' "c\\"d" e\\ f '' g""",
        'echo a${unset}b $unset "$unset" $ x#y # z',
        'echo x$(echo " a  b ")y "$(echo "a  b"; echo c)"',
        "echo a >/dev/null; echo b && echo c || echo d; echo $?",
    ],
)
def test_it_prints_what_sh_prints(line):
    assert shell.run(VirtualPhone([]), line) == subprocess.check_output(["sh", "-c", line], text=True)
