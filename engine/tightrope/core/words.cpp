#include <tightrope/core/words.h>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace tightrope {
namespace {

constexpr std::string_view noBreakSpace = "\u00a0";

char lowerAscii(char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

template <class Number>
std::optional<Number> parseWhole(std::string_view text) {
    constexpr std::string_view typesetMinus = "\u2212";
    const bool negated = std::is_signed_v<Number> && text.starts_with(typesetMinus);
    if (negated || text.starts_with('+')) {
        text.remove_prefix(negated ? typesetMinus.size() : 1);
        if (text.starts_with('-')) {
            return std::nullopt;
        }
    }
    Number number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size()) {
        return std::nullopt;
    }
    return negated ? -number : number;
}

} // namespace

std::string_view trimmed(std::string_view text) {
    while (!text.empty() && (isSpace(text.front()) || text.starts_with(noBreakSpace))) {
        text.remove_prefix(isSpace(text.front()) ? 1 : noBreakSpace.size());
    }
    while (!text.empty() && (isSpace(text.back()) || text.ends_with(noBreakSpace))) {
        text.remove_suffix(isSpace(text.back()) ? 1 : noBreakSpace.size());
    }
    return text;
}

std::string_view takeUntil(std::string_view& text, char separator) {
    const std::string_view taken = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(taken.size() + 1, text.size()));
    return taken;
}

std::string_view takeWord(std::string_view& text) {
    const auto start = std::ranges::find_if_not(text, isSpace);
    const auto end = std::find_if(start, text.end(), isSpace);
    text = {end, text.end()};
    return {start, end};
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    if (separator == ' ') {
        for (text = trimmed(text); !text.empty();) {
            pieces.push_back(takeWord(text));
        }
        return pieces;
    }
    for (auto left = std::ranges::count(text, separator); left >= 0; --left) {
        pieces.push_back(trimmed(takeUntil(text, separator)));
    }
    return pieces;
}

std::string_view afterComments(std::string_view text, char mark) {
    while ((text = trimmed(text)).starts_with(mark)) {
        takeUntil(text, '\n');
    }
    return text;
}

std::string asciiLowerCase(std::string_view text) {
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), lowerAscii);
    return lower;
}

bool equalsIgnoringCase(std::string_view text, std::string_view lower) {
    return std::ranges::equal(text, lower, {}, lowerAscii);
}

std::string inQuotes(std::string_view text) {
    std::size_t shown = std::min<std::size_t>(text.substr(0, text.find('\n')).size(), 60);
    while (shown > 0 && shown < text.size() && (text[shown] & 0xc0) == 0x80) {
        --shown;
    }
    std::string visible;
    for (const char c : text.substr(0, shown)) {
        const bool control = static_cast<unsigned char>(c) < ' ' && c != '\t';
        visible += control ? fmt::format("\\x{:02x}", static_cast<int>(c)) : std::string(1, c);
    }
    return fmt::format("'{}{}'", visible, shown < text.size() ? "..." : "");
}

std::string counted(std::int64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::optional<double> parseNumber(std::string_view text) {
    return parseWhole<double>(text);
}

std::optional<std::int64_t> parseInteger(std::string_view text) {
    return parseWhole<std::int64_t>(text);
}

template <class Number>
std::optional<Number> parseFinite(std::string_view text) {
    const std::optional<Number> number = parseWhole<Number>(text);
    return number && std::isfinite(static_cast<double>(*number)) ? number : std::nullopt;
}

template std::optional<int> parseFinite(std::string_view);
template std::optional<std::int64_t> parseFinite(std::string_view);
template std::optional<std::uint64_t> parseFinite(std::string_view);
template std::optional<double> parseFinite(std::string_view);

std::optional<bool> parseTruth(std::string_view text) {
    if (const auto number = parseNumber(text)) {
        return *number == 0 || *number == 1 ? std::optional(*number == 1) : std::nullopt;
    }
    constexpr std::array<std::pair<std::string_view, std::string_view>, 13> spellings{
        {{"true", "false"},
         {"t", "f"},
         {"yes", "no"},
         {"y", "n"},
         {"on", "off"},
         {"wahr", "falsch"},
         {"ja", "nein"},
         {"vrai", "faux"},
         {"oui", "non"},
         {"verdadero", "falso"},
         {"verdadeiro", "falso"},
         {"vero", "falso"},
         {"waar", "onwaar"}}};
    for (const auto& [yes, no] : spellings) {
        if (equalsIgnoringCase(text, yes) || equalsIgnoringCase(text, no)) {
            return equalsIgnoringCase(text, yes);
        }
    }
    return std::nullopt;
}

} // namespace tightrope
