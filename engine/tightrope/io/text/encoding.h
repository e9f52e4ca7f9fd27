#pragma once

#include <string>

namespace tightrope {

/// Makes UTF-8 with "\n" line ends, joined accents and no byte order marks out of UTF-8, UTF-16,
/// UTF-32 or Windows-1252 with any line ends. A zero byte in the result means that the file is not
/// text.
std::string toPlainUtf8(std::string bytes);

} // namespace tightrope
