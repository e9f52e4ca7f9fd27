import json
import subprocess
from pathlib import Path

import pytest

import tightrope as tr


@pytest.fixture
def triangle():
    """Relaxed 3.3 with every marginal 1/2; exact 2.5 at (1, 1, 0)."""
    return tr.pairwise([[0, 0.3], [0, 0.2], [0, 0.1]], [[0, 1], [1, 2], [2, 0]], [[0, 1], [1, 0]])


@pytest.fixture
def programs():
    return Path(tr.__file__).parents[2] / "bin"


@pytest.fixture
def command_line(programs):
    def run(*arguments):
        command = [programs / "tightrope", *map(str, arguments), "--json"]
        return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)

    return run
