#pragma once

#include <filesystem>
#include <string_view>

namespace tightrope::test {

/// A path within the checkout.
std::filesystem::path sourceFile(std::string_view relative);
/// A path within the build directory, such as "bin/tightrope".
std::filesystem::path builtFile(std::string_view relative);
/// A path within the optional folder of public models and datasets beside the checkout.
std::filesystem::path referenceFile(std::string_view relative);

} // namespace tightrope::test
