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
/// for each that is not 0.
std::string encodeNumbers(std::span<const double> values);
/// Takes the count off `budget`, and refuses an array that would overdraw it.
std::vector<double> decodeNumbers(std::string_view bytes, std::int64_t& budget);

} // namespace tightrope
