#pragma once

#include <string>

namespace tightrope::test {

/// Reads `bytes` as a file of this name, writes whatever was read in every format that takes it,
/// and reads that back. Returns whether the bytes were accepted. Refusing them is fine; anything
/// else that goes wrong is thrown. The mutation test and the fuzzer share it.
bool exerciseReader(const std::string& name, const std::string& bytes);

} // namespace tightrope::test
