#pragma once

#include <string>
#include <string_view>

/// Views of a UTF-8 word that generalise to words never seen. They ignore the locale.
namespace tightrope {

/// The first or last `count` characters, or all if there are fewer.
std::string_view prefixOf(std::string_view word, int count);
std::string_view suffixOf(std::string_view word, int count);
/// Runs of capitals, other letters and digits as X, x and 9: "McCoy-2" gives "XxXx-9".
std::string shapeOf(std::string_view word);

} // namespace tightrope
