"""A folder of weights that lacks one of the guard's networks."""

import pytest

from emulator.errors import WeightsError
from models.grounder.grounder import Grounder
from models.risk.judge import RISK_FILE
from models.risk.language import LANGUAGE_FILE
from models.runtime.sessions import SHIPPED_WEIGHTS


@pytest.mark.parametrize("missing", [RISK_FILE, LANGUAGE_FILE])
def test_nothing_starts_without_it(tmp_path, missing):
    for path in SHIPPED_WEIGHTS.iterdir():
        if path.name != missing:
            (tmp_path / path.name).symlink_to(path)
    with pytest.raises(WeightsError, match=f"{missing} can't be loaded.*whole folder of weights"):
        Grounder(tmp_path, "cpu")
