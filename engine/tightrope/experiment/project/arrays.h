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

/// A 64-bit count, a bit for each number that is set unless the number is 0, and then the doubles
/// whose bits are set. Most weights of a model of text are 0.
std::string encodeNumbers(std::span<const double> values);
std::vector<double> decodeNumbers(std::string_view bytes);

} // namespace tightrope
