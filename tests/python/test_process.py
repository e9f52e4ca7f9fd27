"""The module's place in a Python process: threads, signals, imports and the window."""

import os
import signal
import subprocess
import sys
import tempfile
import threading
import time

import numpy as np
import pytest

import reference
import tightrope as tr


def endless_solve():
    graph = reference.hard_graph(tr)
    return lambda: tr.solve(graph)


def endless_survey():
    graphs = [reference.hard_graph(tr)] * 3
    return lambda: tr.survey(graphs)


def long_hinge():
    tables = np.random.default_rng(0).normal(size=(435, 4, 4))
    unaries, truth = np.zeros((2000, 30, 4)), np.zeros((2000, 30), int)
    return lambda: tr.hinge(unaries, reference.clique(30), tables, truth)


def endless_fit():
    random = np.random.default_rng(0)
    X, Y = random.normal(size=(300, 20)), random.integers(2, size=(300, 12))
    return lambda: tr.MultiLabelSVM(1e-8, gap=0, passes=10**9).fit(X, Y)


@pytest.mark.parametrize("prepare", [endless_solve, endless_survey, long_hinge, endless_fit])
def test_ctrl_c_stops_a_long_call(prepare, triangle):
    call = prepare()
    threads_before = len(os.listdir("/proc/self/task"))
    earlier_handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer is a Python thread, so it can fire only if the call releases the GIL.
    timer = threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT))
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            call()
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, earlier_handler)
    while len(os.listdir("/proc/self/task")) > threads_before:
        time.sleep(0.01)
    assert tr.solve(triangle).exact.status == "optimal"


def test_a_solve_sees_the_graph_as_it_was_while_another_thread_edits_it():
    graph, answers = reference.hard_graph(tr), []
    solving = threading.Thread(target=lambda: answers.append(tr.solve(graph, time_limit=0.4)))
    solving.start()
    while solving.is_alive():
        graph.add_factor([0, graph.add_variable(50)], np.ones((2, 50)))
        time.sleep(0.001)
    (answer,) = answers
    assert answer.variables == answer.graph.variable_count < graph.variable_count - 10
    assert answer.graph.score(answer.exact.assignment) == pytest.approx(answer.exact.value)


def test_it_works_without_scikit_learn_or_scipy():
    script = """
import pickle, sys
import tightrope as tr
assert "sklearn" not in sys.modules
sys.modules.update(sklearn=None, scipy=None)
model = tr.MultiLabelSVM().fit([[1], [-1]], [[1, 0], [0, 1]])
print(pickle.loads(pickle.dumps(model)).predict([[2]]).tolist())
"""
    result = subprocess.run([sys.executable, "-B", "-c", script], capture_output=True, text=True)
    assert result.stdout == "[[1, 0]]\n", result.stderr


def test_everything_public_has_a_docstring():
    for name in set(tr.__all__) - {"__version__"}:
        item = getattr(tr, name)
        members = [member for key, member in vars(item).items() if not key.startswith("_")]
        for documented in [item, *filter(callable, members)]:
            assert documented.__doc__, (name, documented)


def test_show_hands_the_window_a_project(triangle, programs, tmp_path, monkeypatch):
    stand_in, seen = tmp_path / "window", tmp_path / "seen.txt"
    stand_in.write_text(f'#!/bin/sh\n"{programs}/tightrope" info "$1" > "{seen}"\n')
    stand_in.chmod(0o755)
    monkeypatch.setenv("TIGHTROPE_GUI", str(stand_in))
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    window = tr.show(triangle, "my triangle", wait=True)
    assert window.returncode == 0 and "my triangle" in seen.read_text()
    assert not window.args[1].parent.exists()


def test_what_the_window_saves_stays_and_can_be_read(triangle, tmp_path, monkeypatch):
    stand_in = tmp_path / "window"
    stand_in.write_text('#!/bin/sh\ntouch -d tomorrow "$1"\n')
    stand_in.chmod(0o755)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("TIGHTROPE_GUI", str(stand_in))
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    project = tr.show(triangle, "mine", wait=True).args[1]
    assert tr.read_project_model(project) == triangle
    with pytest.raises(ValueError, match="with model=: 'mine'"):
        tr.read_project_model(project, "yours")


def test_show_says_what_it_lacks(triangle, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TIGHTROPE_GUI", "true")
    with pytest.raises(RuntimeError, match="no display"):
        tr.show(triangle)
    monkeypatch.setenv("TIGHTROPE_GUI", "no-such-window")
    with pytest.raises(FileNotFoundError, match="no-such-window was not found"):
        tr.show(triangle)
