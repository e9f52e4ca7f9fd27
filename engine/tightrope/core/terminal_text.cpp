#include <tightrope/core/terminal_text.h>

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>

namespace tightrope {
namespace {

/// Removes and returns the first character, or for a stray byte a negative number.
utf8proc_int32_t takeCharacter(std::string_view& text) {
    utf8proc_int32_t code = -1;
    const utf8proc_ssize_t length = utf8proc_iterate(
        reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
    text.remove_prefix(std::max<utf8proc_ssize_t>(length, 1));
    return code;
}

bool steersTerminal(utf8proc_int32_t code) {
    const utf8proc_category_t category = utf8proc_category(code);
    // Unicode's property Bidi_Control.
    const bool setsDirection = code == 0x061c || code == 0x200e || code == 0x200f ||
                               (code >= 0x202a && code <= 0x202e) ||
                               (code >= 0x2066 && code <= 0x2069);
    return setsDirection || category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_ZL ||
           category == UTF8PROC_CATEGORY_ZP;
}

} // namespace

std::string printable(std::string_view text, std::string_view kept) {
    std::string shown;
    shown.reserve(text.size());
    while (!text.empty()) {
        // Most of any output is plain ASCII, which is quick to tell and to copy.
        const auto isPlain = [](char letter) { return letter >= ' ' && letter <= '~'; };
        if (const auto plain = std::ranges::find_if_not(text, isPlain) - text.begin(); plain > 0) {
            shown.append(text.substr(0, plain));
            text.remove_prefix(plain);
            continue;
        }
        const std::string_view start = text;
        const utf8proc_int32_t code = takeCharacter(text);
        if (code < 0) {
            shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(start[0]));
        } else if (!steersTerminal(code) || kept.find(start[0]) != std::string_view::npos) {
            shown.append(start.substr(0, start.size() - text.size()));
        } else if (code == '\n' || code == '\t') {
            shown += code == '\n' ? "\\n" : "\\t";
        } else {
            shown += fmt::format("\\u{:04x}", code);
        }
    }
    return shown;
}

std::size_t terminalWidth(std::string_view text) {
    std::size_t width = 0;
    while (!text.empty()) {
        width += utf8proc_charwidth(takeCharacter(text));
    }
    return width;
}

} // namespace tightrope
