#include "tests/support/locations.h"

namespace tightrope::test {

std::filesystem::path sourceFile(std::string_view relative) {
    return std::filesystem::path(TIGHTROPE_SOURCE_DIR) / relative;
}

std::filesystem::path builtFile(std::string_view relative) {
    return std::filesystem::path(TIGHTROPE_BINARY_DIR) / relative;
}

std::filesystem::path referenceFile(std::string_view relative) {
    return sourceFile("../shared").lexically_normal() / relative;
}

} // namespace tightrope::test
