"""Opens a model in the window, which is a program of its own."""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
import threading
from pathlib import Path

from . import _checks, _native
from ._graph import FactorGraph, snapshot


def _window_program() -> str:
    in_checkout = Path(__file__).parents[2] / "bin" / "tightrope-gui"
    named = os.environ.get("TIGHTROPE_GUI")
    for candidate in [named] if named else [str(in_checkout), "tightrope-gui"]:
        if found := shutil.which(candidate):
            return found
    raise FileNotFoundError(
        f"{named or 'tightrope-gui'} was not found. pip does not install the window: build it with"
        " './run build', and put it on the PATH or give its path in TIGHTROPE_GUI"
    )


def _tidy_up_after(window: subprocess.Popen[bytes], project: Path, written: int) -> None:
    window.wait()
    # What the user saved from the window stays.
    if list(project.parent.iterdir()) == [project] and project.stat().st_mtime_ns == written:
        shutil.rmtree(project.parent)


def show(graph: FactorGraph, name: str = "Model", *, wait: bool = False) -> subprocess.Popen[bytes]:
    """Opens a copy of the model in the window, and returns the window's process.

    It returns at once unless told to `wait`, and the window outlives Python. The program is
    $TIGHTROPE_GUI, or else the one built beside this module, or else tightrope-gui on the PATH.
    """
    model, title, program = snapshot(graph), _checks.text("name", name), _window_program()
    if not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise RuntimeError("there is no display; in a notebook, what solve() returns draws itself")
    project = Path(tempfile.mkdtemp(prefix="tightrope-")) / "from-python.tightrope"
    _native.save_as_project(model._graph, os.fsencode(project), title)
    written = project.stat().st_mtime_ns
    # In a session of its own, Ctrl-C at Python's prompt does not close it.
    window = subprocess.Popen([program, project], stdin=subprocess.DEVNULL, start_new_session=True)
    tidying = threading.Thread(target=_tidy_up_after, args=(window, project, written), daemon=True)
    tidying.start()
    if wait:
        tidying.join()
    return window
