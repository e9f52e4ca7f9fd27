import re
from pathlib import Path

import numpy as np
import pytest

import tightrope as tr

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs" / "python.md").read_text()


def test_the_examples_print_what_the_manual_shows(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"```python\n(.*?)```\s*```text\n(.*?)```", MANUAL, re.DOTALL)
    assert len(examples) == MANUAL.count("```python") > 0
    names = {}
    for code, shown in examples:
        exec(code, names)
        assert capsys.readouterr().out == shown


def test_the_pytorch_function_has_the_right_gradient():
    torch = pytest.importorskip("torch")
    names = {"torch": torch, "tr": tr}
    exec(re.search(r"```py\n(.*?)```", MANUAL, re.DOTALL)[1], names)
    random = np.random.default_rng(0)
    unaries = torch.tensor(random.normal(size=(4, 3, 2)), requires_grad=True)
    tables = torch.tensor(random.normal(size=(3, 2, 2)), requires_grad=True)
    edges, truth = torch.tensor([[0, 1], [1, 2], [2, 0]]), torch.ones(4, 3, dtype=int)
    assert torch.autograd.gradcheck(names["Hinge"].apply, (unaries, edges, tables, truth))


def test_the_packages_for_pip_are_those_that_the_engine_is_built_with():
    script = re.search(r"build_packages=\((.*?)\)", (ROOT / "run").read_text(), re.DOTALL)[1]
    needed = {name for name in script.split() if name.endswith("-dev")}
    listed = re.search(r"apt-get install (.*?)\npip", MANUAL, re.DOTALL)[1].split()
    assert all("qt6" in name or "cli11" in name for name in needed - set(listed))
