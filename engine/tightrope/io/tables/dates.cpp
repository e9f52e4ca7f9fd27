#include <tightrope/io/tables/dates.h>

#include <tightrope/core/words.h>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <span>
#include <vector>

namespace tightrope {
namespace {

std::string_view takeDigits(std::string_view& text) {
    const std::string_view digits(text.begin(), std::ranges::find_if_not(text, isDigit));
    text.remove_prefix(digits.size());
    return digits;
}

bool takePrefix(std::string_view& text, std::string_view lower) {
    const bool found = equalsIgnoringCase(text.substr(0, lower.size()), lower);
    text.remove_prefix(found ? lower.size() : 0);
    return found;
}

/// -1 unless there are one to four digits.
int valueOfDigits(std::string_view digits) {
    return digits.size() > 4 ? -1 : static_cast<int>(parseInteger(digits).value_or(-1));
}

/// Reads "9:30", "09:30:15.25", "9:30 PM" or "09:30:15+01:00", as days after midnight in UTC.
std::optional<double> readTimeOfDay(std::string_view text) {
    const auto twoDigits = [](std::string_view digits) {
        return digits.size() == 2 && digits[0] < '6' ? valueOfDigits(digits) : -1;
    };
    int hours = valueOfDigits(takeDigits(text));
    int minutes = takePrefix(text, ":") ? twoDigits(takeDigits(text)) : -1;
    double seconds = takePrefix(text, ":") ? twoDigits(takeDigits(text)) : 0;
    if (hours < 0 || minutes < 0 || seconds < 0) {
        return std::nullopt;
    }
    if (takePrefix(text, ".") || takePrefix(text, ",")) {
        seconds += parseNumber(fmt::format("0.{}", takeDigits(text))).value_or(0);
    }
    text = trimmed(text);
    if (const bool late = takePrefix(text, "pm"); late || takePrefix(text, "am")) {
        hours = hours % 12 + (late ? 12 : 0);
    }
    text = trimmed(text);
    std::ignore = takePrefix(text, "z") || takePrefix(text, "utc") || takePrefix(text, "gmt");
    if (const bool east = takePrefix(text, "+"); east || takePrefix(text, "-")) {
        const std::string_view digits = takeDigits(text);
        const std::string_view rest = takePrefix(text, ":") ? takeDigits(text)
                                      : digits.size() > 2   ? digits.substr(2)
                                                            : "00";
        if (digits.size() < 2 || twoDigits(rest) < 0) {
            return std::nullopt;
        }
        minutes -= (east ? 1 : -1) * (60 * valueOfDigits(digits.substr(0, 2)) + twoDigits(rest));
    }
    return text.empty() ? std::optional(((hours * 60 + minutes) * 60 + seconds) / 86'400)
                        : std::nullopt;
}

/// From 1; 0 unless the word is one of the names, or three or more of its first letters.
int placeAmongNames(std::string_view word, std::span<const std::string_view> names) {
    const auto found = std::ranges::find_if(names, [word](std::string_view name) {
        return word.size() >= 3 && equalsIgnoringCase(word, name.substr(0, word.size()));
    });
    return found == names.end() ? 0 : static_cast<int>(found - names.begin()) + 1;
}

struct DateParts {
    std::vector<std::string_view> numbers;
    int namedMonth = 0;
    char separator = 0; ///< The first one.
};

std::optional<DateParts> splitDate(std::string_view text) {
    static constexpr std::array<std::string_view, 12> months{
        "january", "february", "march",     "april",   "may",      "june",
        "july",    "august",   "september", "october", "november", "december"};
    static constexpr std::array<std::string_view, 7> weekdays{
        "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"};
    constexpr std::string_view separators = " ,./-";
    DateParts parts;
    while (!text.empty()) {
        if (isDigit(text[0])) {
            parts.numbers.push_back(takeDigits(text));
            std::ignore = takePrefix(text, "st") || takePrefix(text, "nd") ||
                          takePrefix(text, "rd") || takePrefix(text, "th");
        } else if (separators.find(text[0]) != std::string_view::npos) {
            parts.separator = parts.separator == 0 ? text[0] : parts.separator;
            text.remove_prefix(1);
        } else {
            const std::string_view word = text.substr(0, text.find_first_of(" ,./-0123456789"));
            text.remove_prefix(word.size());
            if (const int month = placeAmongNames(word, months); month > 0 && !parts.namedMonth) {
                parts.namedMonth = month;
            } else if (placeAmongNames(word, weekdays) == 0) {
                return std::nullopt;
            }
        }
    }
    return parts;
}

std::optional<double> daysSince1970(std::string_view yearDigits, int month, int day) {
    int year = valueOfDigits(yearDigits);
    if (yearDigits.size() == 2) {
        year += year < 69 ? 2000 : 1900; // As POSIX reads two digits.
    } else if (yearDigits.size() != 4 || year < 1000) {
        return std::nullopt;
    }
    if (month < 1 || month > 12 || day < 1 || day > 31) {
        return std::nullopt;
    }
    const std::chrono::year_month_day date = std::chrono::year(year) / month / day;
    if (!date.ok()) {
        return std::nullopt;
    }
    return static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
}

std::optional<double> readDay(const DateParts& parts, std::string_view order) {
    const std::vector<std::string_view>& numbers = parts.numbers;
    const bool yearFirst = !numbers.empty() && numbers[0].size() == 4;
    if (parts.namedMonth > 0 && numbers.size() == 2) {
        return daysSince1970(numbers[yearFirst ? 0 : 1], parts.namedMonth,
                             valueOfDigits(numbers[yearFirst ? 1 : 0]));
    }
    if (parts.namedMonth > 0) {
        return numbers.size() == 1 && yearFirst ? daysSince1970(numbers[0], parts.namedMonth, 1)
                                                : std::nullopt;
    }
    if (numbers.size() == 2 && yearFirst && numbers[1].size() == 2 && parts.separator == '-') {
        return daysSince1970(numbers[0], valueOfDigits(numbers[1]), 1);
    }
    if (numbers.size() != 3 || parts.separator == ' ' || parts.separator == ',') {
        return std::nullopt;
    }
    const bool dotted = parts.separator == '.';
    const bool shortYear = !yearFirst && numbers[2].size() != 4;
    if (dotted && shortYear && numbers[0].size() + numbers[1].size() < 4) {
        return std::nullopt; // A version, such as 1.2.10.
    }
    // Those who write dots put the day first, and a short year leads only before a hyphen.
    order = yearFirst ? "ymd" : dotted ? "dmy" : order;
    if (!yearFirst && order == "ymd" && (!shortYear || parts.separator != '-')) {
        return std::nullopt;
    }
    return daysSince1970(numbers[order.find('y')], valueOfDigits(numbers[order.find('m')]),
                         valueOfDigits(numbers[order.find('d')]));
}

/// Where the time of day begins; the end of the text if it has none.
std::size_t startOfTime(std::string_view text) {
    std::size_t start = std::min(text.find(':'), text.size());
    while (start < text.size() && start > 0 && isDigit(text[start - 1])) {
        --start;
    }
    return start;
}

std::optional<DateParts> partsBeforeTime(std::string_view text) {
    constexpr std::size_t longestDate = 60;
    std::string_view day = trimmed(text.substr(0, startOfTime(text)));
    if (day.size() > 1 && day.ends_with('T') && isDigit(day[day.size() - 2])) {
        day.remove_suffix(1);
    }
    return text.size() > longestDate ? std::nullopt : splitDate(day);
}

} // namespace

std::optional<double> readDate(std::string_view text, std::string_view order) {
    const std::size_t start = startOfTime(text);
    if (start == 0) {
        return readTimeOfDay(text);
    }
    const auto parts = partsBeforeTime(text);
    const auto day = parts ? readDay(*parts, order) : std::nullopt;
    const auto time = start < text.size() ? readTimeOfDay(text.substr(start)) : 0.0;
    return day && time ? std::optional(*day + *time) : std::nullopt;
}

bool isFullDate(std::string_view text) {
    const auto parts = partsBeforeTime(text);
    return parts && parts->numbers.size() + (parts->namedMonth > 0 ? 1 : 0) == 3 &&
           (readDate(text, "dmy") || readDate(text, "mdy") || readDate(text, "ymd"));
}

std::string withDatePatternApplied(std::string_view text, std::string_view pattern) {
    std::string places(pattern);
    std::erase(places, '\'');
    const auto field = [&](std::string_view letters, std::string_view otherwise) {
        const std::size_t at = places.find(letters);
        return at == std::string::npos ? otherwise : text.substr(at, letters.size());
    };
    if (places.size() != text.size() || places.find("yy") == std::string::npos ||
        places.find("MMM") != std::string::npos || places.find_first_of("aXZz") < places.size()) {
        return std::string(text);
    }
    const auto year = daysSince1970(field("yyyy", field("yy", "")), 1, 1);
    if (!year) {
        return std::string(text);
    }
    const std::chrono::sys_days firstDay{std::chrono::days(static_cast<int>(*year))};
    return fmt::format(
        "{}-{}-{} {}:{}:{}.{}", static_cast<int>(std::chrono::year_month_day(firstDay).year()),
        field("MM", field("M", "01")), field("dd", field("d", "01")),
        field("HH", field("hh", "00")), field("mm", "00"), field("ss", "00"), field("SSS", "0"));
}

} // namespace tightrope
