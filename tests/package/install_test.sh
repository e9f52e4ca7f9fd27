#!/usr/bin/env bash
# Installs a build, then compiles and runs the client program of docs/library.md against it.
# Arguments: the build directory, then any options for configuring the client.
set -euo pipefail
here=$(dirname "${BASH_SOURCE[0]}")
page=$here/../../docs/library.md
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

first_block() {
    awk -v fence="\`\`\`$1" '$0 == fence { inside = 1; next } inside && /^```/ { exit } inside' "$page"
}

cmake --install "$1" --prefix "$scratch/prefix" >/dev/null
mkdir "$scratch/client"
first_block cmake >"$scratch/client/CMakeLists.txt"
first_block cpp >"$scratch/client/main.cpp"
cmake -S "$scratch/client" -B "$scratch/build" -G Ninja -DCMAKE_PREFIX_PATH="$scratch/prefix" "${@:2}"
cmake --build "$scratch/build"
diff <(first_block text) <("$scratch/build/client")

cd "$scratch"
prefix/bin/tightrope generate frustrated-triangle --out triangle.uai
prefix/bin/tightrope solve triangle.uai --json | grep '"tight":false'
