// A libFuzzer harness for every reader; fuzz.sh builds and runs it.
#include "tests/support/exercise_reader.h"

#include <cstdint>
#include <string_view>

/// The input's first line is the extension that picks the reader.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view input(reinterpret_cast<const char*>(data), size);
    const std::size_t end = input.find('\n');
    const std::string extension(input.substr(0, end));
    if (end > 8 || extension == "lp" ||
        extension.find_first_not_of("abcdefghijklmnopqrstuvwxyz") != std::string::npos) {
        return -1;
    }
    tightrope::test::exerciseReader("fuzzed." + extension, std::string(input.substr(end + 1)));
    return 0;
}
