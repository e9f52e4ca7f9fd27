#include <tightrope/io/text/tokens.h>

#include <tightrope/core/words.h>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace tightrope {
namespace {

/// Reads up to 15 plain digits with a sign and a point, followed by white space: nearly every
/// number in a model. Dividing two exact doubles rounds just as from_chars does, in a third of
/// the time. Returns null for any other form.
const char* scanShortDecimal(const char* next, double& value) {
    static constexpr std::array<double, 16> powers{1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                   1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    const bool negative = *next == '-';
    const char* const start = next += negative;
    std::uint64_t digits = 0;
    for (; isDigit(*next); ++next) {
        digits = digits * 10 + (*next - '0');
    }
    const std::ptrdiff_t whole = next - start;
    std::ptrdiff_t decimals = 0;
    if (*next == '.') {
        for (++next; isDigit(*next); ++next, ++decimals) {
            digits = digits * 10 + (*next - '0');
        }
    }
    if (whole == 0 || whole + decimals >= std::ssize(powers) || !isSpace(*next)) {
        return nullptr;
    }
    const auto exact = static_cast<std::int64_t>(digits);
    value = static_cast<double>(negative ? -exact : exact) / powers[decimals];
    return next;
}

bool startsWithNoBreakSpace(const char* text) {
    return text[0] == '\xc2' && text[1] == '\xa0';
}

bool endsToken(const char* text) {
    return *text == '\0' || *text == '#' || isSpace(*text) || startsWithNoBreakSpace(text);
}

std::string whyNotANumber(std::string_view token, std::string_view what) {
    double ignored = 0;
    const auto [end, error] = std::from_chars(token.data(), token.data() + token.size(), ignored);
    if (error == std::errc::result_out_of_range) {
        return fmt::format("{} is too large or too small to compute with; write such tables as "
                           "logarithms, in a .LG file",
                           inQuotes(token));
    }
    const bool comma = end != token.data() + token.size() && *end == ',';
    return fmt::format("expected {}, found {}{}", what, inQuotes(token),
                       comma ? "; use a decimal point, and spaces between numbers" : "");
}

} // namespace

bool Tokens::more() {
    while (true) {
        if (isSpace(*next_)) {
            ++next_;
        } else if (*next_ == '#') {
            next_ = std::find(next_, end_, '\n');
        } else if (startsWithNoBreakSpace(next_)) {
            next_ += 2;
        } else {
            return next_ != end_;
        }
    }
}

std::string_view Tokens::word(std::string_view what) {
    if (!more()) {
        source_.fail(source_.end(), fmt::format("the file ends where {} should be", what));
    }
    source_.reached(rest());
    const char* const start = next_;
    while (!endsToken(next_)) {
        ++next_;
    }
    return last_ = {start, next_};
}

std::int64_t Tokens::count(std::string_view what) {
    const std::string_view token = word(what);
    if (const auto integer = parseInteger(token); integer && *integer >= 0) {
        return *integer;
    }
    // Scripts that hold everything as floating point write "2.0" or "2.000e+00".
    const double number = parseNumber(token).value_or(-1);
    if (!(number >= 0 && number < 1e18) ||
        static_cast<double>(static_cast<std::int64_t>(number)) != number) {
        source_.fail(token, fmt::format("expected {}, found {}", what, inQuotes(token)));
    }
    return static_cast<std::int64_t>(number);
}

double Tokens::number(std::string_view what) {
    const std::string_view token = word(what);
    const auto value = parseNumber(token);
    if (!value) {
        source_.fail(token, whyNotANumber(token, what));
    }
    return *value;
}

std::size_t Tokens::numbers(std::span<double> values, std::string_view what) {
    const char* next = next_;
    for (std::size_t index = 0; index < values.size(); ++index) {
        while (isSpace(*next)) {
            ++next;
        }
        source_.reached({next, end_});
        if (const char* const after = scanShortDecimal(next, values[index])) {
            next = after;
        } else if (const auto [end, error] = std::from_chars(next, end_, values[index]);
                   error == std::errc() && isSpace(*end)) {
            next = end;
        } else if (next_ = next; more()) {
            values[index] = number(what);
            next = next_;
        } else {
            return index;
        }
    }
    next_ = next;
    return values.size();
}

bool Tokens::skip(std::string_view tokens) {
    if (!more() || !rest().starts_with(tokens) || !endsToken(next_ + tokens.size())) {
        return false;
    }
    next_ += tokens.size();
    return true;
}

void Tokens::finish() {
    if (more()) {
        source_.warn(rest(), "ignored what follows the end, from " + inQuotes(trimmed(rest())));
    }
}

} // namespace tightrope
