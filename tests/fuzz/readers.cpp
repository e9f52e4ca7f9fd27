// A libFuzzer harness for every reader; fuzz.sh builds and runs it.
#include "tests/support/exercise_reader.h"

#include <cstdint>
#include <cstdlib>
#include <string>

/// FUZZED_EXTENSION picks the reader; without it, the content does.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const char* const extension = std::getenv("FUZZED_EXTENSION");
    tightrope::test::exerciseReader(std::string("fuzzed.") +
                                        (extension != nullptr ? extension : "txt"),
                                    {reinterpret_cast<const char*>(data), size});
    return 0;
}
