#pragma once

#include <string>
#include <string_view>

/// Names come from users' files, so they may hold characters that a terminal would obey: escape
/// codes, line breaks, and the controls that reverse the direction of text.
namespace tightrope {

/// Spells those out, as "\n" or "\u001b", and a byte that is not UTF-8 as "\xff". The ASCII
/// characters in `kept` stay as they are. Valid JSON on one line keeps its meaning.
std::string printable(std::string_view text, std::string_view kept = {});

/// The columns that printable text takes up: two for a Chinese character, none for an accent.
std::size_t terminalWidth(std::string_view text);

} // namespace tightrope
