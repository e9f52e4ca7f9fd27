#!/usr/bin/env bash
# Installs the Python module with pip, from the checkout and from a git URL, and runs it elsewhere.
# It builds the engine twice, so ctest leaves it out. Usage: pip_install.sh PYTHON [PIP OPTIONS...]
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
python=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

for source in "$root" "git+file://$root"; do
    # With this, the build fails if it so much as asks for Qt.
    SKBUILD_CMAKE_DEFINE=CMAKE_DISABLE_FIND_PACKAGE_Qt6=ON \
        "$python" -m pip install --quiet --target site "${@:2}" "$source"
    PYTHONPATH=site "$python" - <<'END'
from importlib.metadata import version
from pathlib import Path
import tightrope as tr

package = Path(tr.__file__).parent
assert package == Path("site/tightrope").resolve(), package
assert (package / "py.typed").exists() and (package / "_native.pyi").exists()
assert version("tightrope") == tr.__version__
answer = tr.solve(tr.pairwise([[0, 0]] * 3, [[0, 1], [1, 2], [2, 0]], [[0, 1], [1, 0]]))
assert (answer.relaxed.value, answer.exact.value) == (3, 2), answer
assert tr.MultiLabelSVM().fit([[1], [-1]], [[1], [0]]).predict([[2]]).tolist() == [[1]]
END
    libraries=$(ldd site/tightrope/_native*.so)
    [[ $libraries != *libQt* && $libraries != *"$root"* ]]
    echo "Installed from $source, and ran."
    rm -rf site
done
