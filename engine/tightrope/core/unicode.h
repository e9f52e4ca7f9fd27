#pragma once

#include <string>
#include <string_view>

/// Text in UTF-8. What changes text leaves alone the bytes that are not.
namespace tightrope {

bool isUtf8(std::string_view bytes);
/// A code that is no character becomes U+FFFD.
void appendCodePoint(std::string& text, char32_t code);

/// Joins letters and the accents that follow them, which macOS saves apart (NFC). No punctuation
/// changes, so a file parses as before.
std::string withAccentsJoined(std::string_view text);
/// One spelling for all that differ only in case, width or how their accents are stored.
std::string foldedSpelling(std::string_view text);
/// Every character keeps its length in bytes.
std::string lowerCase(std::string_view text);

} // namespace tightrope
