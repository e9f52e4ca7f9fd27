#!/usr/bin/env bash
# Fuzzes the readers under the address and undefined-behaviour sanitizers. It needs clang-19
# and libclang-rt-19-dev, and a release build of the engine.
#   tests/fuzz/fuzz.sh [SECONDS [EXTENSION...]]    SECONDS for each reader; 0 only builds
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

seconds=${1:-60}
extensions=("${@:2}")
if ((${#extensions[@]} == 0)); then
    mapfile -t extensions < <(printf '%s\n' tests/data/samples/* .txt | sed 's/.*\.//' | sort -u)
fi
out=build/fuzz
mkdir -p "$out"

sources=(tests/fuzz/readers.cpp tests/support/exercise_reader.cpp
    engine/tightrope/core/{error,lists,unicode,words}.cpp engine/tightrope/structured/dataset.cpp
    engine/tightrope/model/{factor_graph,coordinates,problem,score_range}.cpp
    engine/tightrope/model/wide/*.cpp engine/tightrope/inference/dual/region_graph.cpp
    engine/tightrope/io/*.cpp engine/tightrope/io/*/*.cpp)
if [[ ! -x $out/readers || -n $(find "${sources[@]}" -newer "$out/readers") ]]; then
    # As one translation unit, the library headers are compiled once.
    printf '#include "%s"\n' "${sources[@]}" >"$out/all.cpp"
    clang++-19 -std=c++20 -O1 -gline-tables-only -fsanitize=fuzzer,address,undefined \
        -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS -w -I. -Iengine -c "$out/all.cpp" -o "$out/all.o"
    # Whatever else they call comes from the library. The instrumented definitions are first, and win.
    clang++-19 -fsanitize=fuzzer,address,undefined -Wl,--allow-multiple-definition "$out/all.o" \
        build/engine/libtightrope-engine.a -lfmt -lz -lbz2 -llzma -lpugixml -lcsv -lxxhash -lutf8proc \
        -lzstd -lpng -lglpk -lcadical -lmaxflow -lsqlite3 -o "$out/readers"
fi
((seconds > 0)) || exit 0

for extension in "${extensions[@]}"; do
    corpus=$out/corpus-$extension
    mkdir -p "$corpus"
    for file in tests/data/{samples,cases}/*; do
        # A .txt file is told by its content, so any sample may start one.
        if [[ ${file,,} == *."${extension,,}" || $extension == txt ]]; then
            cp "$file" "$corpus"
        fi
    done
    FUZZED_EXTENSION=$extension "$out/readers" "$corpus" -max_total_time="$seconds" -max_len=1024 \
        -timeout=60 -malloc_limit_mb=512 -print_final_stats=1 -artifact_prefix="$out/$extension-"
done
