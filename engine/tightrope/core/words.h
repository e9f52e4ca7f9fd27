#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// Small pieces of text. Nothing here depends on the locale.
namespace tightrope {

inline bool isSpace(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}
inline bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

/// Without white space at either end, no-break spaces included.
std::string_view trimmed(std::string_view text);
/// Removes and returns what comes before `separator`, or everything; the separator is dropped.
std::string_view takeUntil(std::string_view& text, char separator);
/// Removes and returns the next run of characters that are not white space; empty at the end.
std::string_view takeWord(std::string_view& text);
/// Every piece between separators, trimmed. A space stands for any run of white space.
std::vector<std::string_view> split(std::string_view text, char separator);

/// What follows the empty lines and the comment lines at the start.
std::string_view afterComments(std::string_view text, char mark);

std::string asciiLowerCase(std::string_view text);
bool equalsIgnoringCase(std::string_view text, std::string_view lower);
/// For a message: in quotes, cut short if it is long, and with control characters spelt out.
std::string inQuotes(std::string_view text);
/// "1 row", "2 rows".
std::string counted(std::int64_t count, std::string_view noun);

/// Each reads the whole of `text`. Numbers may be infinite or NaN only if they are spelt so;
/// one that a double cannot hold is not read.
std::optional<double> parseNumber(std::string_view text);
std::optional<std::int64_t> parseInteger(std::string_view text);
/// For int, std::int64_t, std::uint64_t and double.
template <class Number>
std::optional<Number> parseFinite(std::string_view text);
/// 1 and 0, and the usual words for them in several languages.
std::optional<bool> parseTruth(std::string_view text);

} // namespace tightrope
