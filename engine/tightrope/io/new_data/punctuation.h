#pragma once

#include <string_view>
#include <vector>

namespace tightrope {

/// Splits a run of text without spaces into the marks before its word, the word, a possessive 's,
/// and the marks after. A run of one mark, such as "...", stays whole, as do ":)" and "U.S.".
std::vector<std::string_view> withPunctuationApart(std::string_view run);

} // namespace tightrope
