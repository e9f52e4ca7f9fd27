"""Runs clang-tidy on every source, or on those in the folders given as arguments.

Most of clang-tidy's time goes on library headers, so each folder is checked as one translation
unit. A folder that passed is skipped until its preprocessed text or the configuration changes.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "tightrope-tidy"
OWN_CODE = f"^{re.escape(str(ROOT))}/(app|engine|ui|tests)/"


@dataclass
class Unit:
    """The sources of one folder that are compiled alike."""

    folder: Path
    flags: tuple[str, ...]
    sources: list[Path] = field(default_factory=list)


def portable_flags(command: str) -> tuple[str, ...]:
    """Keeps the flags that change what the code means, and drops those that only g++ knows."""
    words = shlex.split(command)
    kept = [word for word in words if word.startswith(("-D", "-I", "-std", "-fPIC"))]
    kept += [word + path for word, path in zip(words, words[1:]) if word == "-isystem"]
    return (*kept, "-Wall", "-Wextra", "-Wno-missing-field-initializers")


def sources_of(compiled: Path) -> list[Path]:
    """A compiled file is a source itself, or the build's join of a folder's sources."""
    if compiled.parent.name != "Unity":
        return [compiled.resolve()]
    return [Path(name).resolve() for name in re.findall(r'#include "(.+)"', compiled.read_text())]


def find_units() -> list[Unit]:
    units: dict[tuple[Path, tuple[str, ...]], Unit] = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        for source in sources_of(Path(entry["file"])):
            if re.match(OWN_CODE, str(source)):
                key = (source.parent, portable_flags(entry["command"]))
                unit = units.setdefault(key, Unit(*key))
                if source not in unit.sources:
                    unit.sources.append(source)
    return sorted(units.values(), key=lambda unit: -len(unit.sources))


def check(number: int, unit: Unit) -> bool:
    joined = BUILD / "tidy" / f"unit{number}.cpp"
    joined.parent.mkdir(exist_ok=True)
    joined.write_text("".join(f'#include "{source}"\n' for source in sorted(unit.sources)))
    expand = ["g++", "-E", "-P", "-C", *unit.flags, str(joined)]
    text = subprocess.run(expand, capture_output=True, check=False).stdout
    text = text.replace(bytes(ROOT), b"") + (ROOT / ".clang-tidy").read_bytes()
    stamp = PASSED / hashlib.sha256(text).hexdigest()
    if stamp.exists():
        return True
    tidy = ["clang-tidy-19", "--quiet", f"--header-filter={OWN_CODE}", str(joined), "--"]
    result = subprocess.run([*tidy, *unit.flags], capture_output=True, text=True, check=False)
    passed = result.returncode == 0
    print(f"clang-tidy {unit.folder.relative_to(ROOT)}: {'ok' if passed else 'FAILED'}", flush=True)
    if passed:
        PASSED.mkdir(parents=True, exist_ok=True)
        stamp.touch()
    else:
        print(result.stdout or result.stderr, flush=True)
    return passed


def main() -> int:
    wanted = [Path(argument).resolve() for argument in sys.argv[1:]]
    units = [unit for unit in find_units() if not wanted or unit.folder in wanted]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(check, range(len(units)), units))
    print(f"clang-tidy: {sum(results)} of {len(results)} units are clean")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
