#include <tightrope/core/unicode.h>

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <utility>

namespace tightrope {
namespace {

const utf8proc_uint8_t* bytesOf(std::string_view text) {
    return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

/// The first character and its length. A stray byte gives -1 and 1.
std::pair<utf8proc_int32_t, std::size_t> firstCharacter(std::string_view text) {
    utf8proc_int32_t code = -1;
    const utf8proc_ssize_t length = utf8proc_iterate(bytesOf(text), std::ssize(text), &code);
    return {code, length > 0 ? length : 1};
}

std::string mapped(std::string_view text, int options) {
    utf8proc_uint8_t* result = nullptr;
    const utf8proc_ssize_t length =
        utf8proc_map(bytesOf(text), std::ssize(text), &result,
                     static_cast<utf8proc_option_t>(options | UTF8PROC_STABLE | UTF8PROC_COMPOSE));
    const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(result, &std::free);
    return length < 0 ? std::string(text) : std::string(result, result + length);
}

bool isLetterOrMark(utf8proc_int32_t code) {
    const utf8proc_category_t category = utf8proc_category(code);
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_ME;
}

} // namespace

bool isUtf8(std::string_view bytes) {
    while (!bytes.empty()) {
        const auto [code, length] = firstCharacter(bytes);
        if (code < 0) {
            return false;
        }
        bytes.remove_prefix(length);
    }
    return true;
}

void appendCodePoint(std::string& text, char32_t code) {
    const auto given = static_cast<utf8proc_int32_t>(code);
    std::array<utf8proc_uint8_t, 4> bytes{};
    const utf8proc_ssize_t length =
        utf8proc_encode_char(utf8proc_codepoint_valid(given) ? given : 0xfffd, bytes.data());
    text.append(bytes.begin(), bytes.begin() + length);
}

std::string withAccentsJoined(std::string_view text) {
    constexpr utf8proc_int32_t firstCombining = 0x300;
    // Sorting a letter's marks takes quadratic time, and no real word is this long.
    constexpr std::size_t longestWord = 1024;
    std::string joined;
    joined.reserve(text.size());
    while (!text.empty()) {
        std::size_t length = 0;
        bool mayCombine = false;
        while (length < std::min(text.size(), longestWord)) {
            const auto [code, bytes] = firstCharacter(text.substr(length));
            if (!isLetterOrMark(code)) {
                break;
            }
            mayCombine = mayCombine || code >= firstCombining;
            length += bytes;
        }
        // The letter of an escape, such as JSON's for a new line, takes no accent.
        const std::size_t other = text.starts_with('\\') ? 2 : firstCharacter(text).second;
        const std::string_view word = text.substr(0, length > 0 ? length : other);
        mayCombine ? joined.append(mapped(word, 0)) : joined.append(word);
        text.remove_prefix(word.size());
    }
    return joined;
}

std::string foldedSpelling(std::string_view text) {
    return mapped(text, UTF8PROC_COMPAT | UTF8PROC_CASEFOLD);
}

std::string lowerCase(std::string_view text) {
    std::string lower(text);
    for (std::size_t at = 0; at < text.size();) {
        const auto [code, length] = firstCharacter(text.substr(at));
        std::array<utf8proc_uint8_t, 4> bytes{};
        if (std::cmp_equal(utf8proc_encode_char(utf8proc_tolower(code), bytes.data()), length)) {
            std::copy_n(bytes.begin(), length, &lower[at]);
        }
        at += length;
    }
    return lower;
}

} // namespace tightrope
