#!/usr/bin/env bash
# Installs a build, then compiles and runs the programs of docs/library.md against it.
# Arguments: the build directory, then any options for configuring the client.
set -euo pipefail
here=$(dirname "${BASH_SOURCE[0]}")
page=$here/../../docs/library.md
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The page's fenced block in a language, counted from 1.
block() {
    awk -v fence="\`\`\`$1" -v wanted="$2" \
        '$0 == fence && ++seen == wanted { inside = 1; next } inside && /^```/ { exit } inside' "$page"
}

cmake --install "$1" --prefix "$scratch/prefix" >/dev/null
mkdir "$scratch/client"
block cmake 1 >"$scratch/client/CMakeLists.txt"
for program in $(seq "$(grep -c '^```cpp' "$page")"); do
    block cpp "$program" >"$scratch/client/main.cpp"
    cmake -S "$scratch/client" -B "$scratch/build" -G Ninja -DCMAKE_PREFIX_PATH="$scratch/prefix" "${@:2}"
    cmake --build "$scratch/build"
    diff <(block text "$program") <("$scratch/build/client")
done

cd "$scratch"
prefix/bin/tightrope generate frustrated-triangle --out triangle.uai
prefix/bin/tightrope solve triangle.uai --json | grep '"tight":false'
