#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// Arrays as a project stores them: little-endian, and bit for bit. Decoding throws Error.
namespace tightrope {

std::string encodeIntegers(std::span<const int> values);
std::vector<int> decodeIntegers(std::string_view bytes);

/// A 64-bit count, and then every double; or, where it is shorter, a 32-bit index and a double
/// for each that is not 0 and for every 1,024th, so that a small file cannot ask for vast memory.
std::string encodeNumbers(std::span<const double> values);
std::vector<double> decodeNumbers(std::string_view bytes);

} // namespace tightrope
