#include <tightrope/io/tables/spreadsheet_numbers.h>

#include <tightrope/core/words.h>
#include <tightrope/io/data/reading.h>

#include <algorithm>
#include <array>

namespace tightrope {
namespace {

/// Removes the marks between thousands, if they stand where such marks do.
bool ungroup(std::string& text, std::string_view mark, char decimal) {
    const std::size_t first = text.find(mark);
    if (first == std::string::npos) {
        return true;
    }
    const std::size_t start = text.find_first_of("0123456789");
    if (start >= first || first - start > 3 || text[start] == '0' || text.find(decimal) < first) {
        return false;
    }
    std::string plain = text.substr(0, first);
    std::string_view rest = std::string_view(text).substr(first);
    for (; rest.starts_with(mark); rest.remove_prefix(3)) {
        rest.remove_prefix(mark.size());
        if (std::ranges::find_if_not(rest, isDigit) - rest.begin() != 3) {
            return false;
        }
        plain += rest.substr(0, 3);
    }
    text = plain.append(rest);
    return text.find(mark) == std::string::npos;
}

std::optional<double> readWithDecimalMark(std::string_view cell, char decimal) {
    std::string text(cell);
    for (const char* mark : {decimal == '.' ? "," : ".", " ", "'", "\u00a0", "\u202f", "\u2019"}) {
        if (!ungroup(text, mark, decimal)) {
            return std::nullopt;
        }
    }
    std::ranges::replace(text, decimal, '.');
    return parseDataNumber(text);
}

} // namespace

NumberReadings readSpreadsheetNumber(std::string_view cell) {
    if (const auto plain = parseDataNumber(cell)) {
        const std::size_t point = cell.find('.');
        if (point == std::string_view::npos) {
            return {plain, plain};
        }
        return {plain, cell.size() - point == 4 ? readWithDecimalMark(cell, ',') : std::nullopt};
    }
    if (std::ranges::none_of(cell, isDigit)) {
        return {};
    }
    // Accountants write -5 as (5) or as 5-.
    const bool bracketed = cell.starts_with('(') && cell.ends_with(')');
    const bool negative = (bracketed || cell.ends_with('-')) && isDigit(cell[bracketed]);
    if (negative) {
        cell = cell.substr(bracketed, cell.size() - 1 - bracketed);
    }
    const bool percent = cell.ends_with('%');
    cell = trimmed(cell.substr(0, cell.size() - percent));
    NumberReadings readings{readWithDecimalMark(cell, '.'), readWithDecimalMark(cell, ',')};
    for (std::optional<double>* reading : {&readings.withPoint, &readings.withComma}) {
        if (*reading) {
            **reading /= (percent ? 100 : 1) * (negative ? -1 : 1);
        }
    }
    return readings;
}

std::optional<Quantity> readQuantity(std::string_view cell) {
    for (const std::string_view currency :
         {"$", "\u20ac", "\u00a3", "\u00a5", "\u20b9", "USD", "EUR", "GBP", "CHF"}) {
        if (const std::size_t at = cell.find(currency); at != std::string_view::npos) {
            std::string number(trimmed(cell.substr(0, at)));
            number += trimmed(cell.substr(at + currency.size()));
            if (readSpreadsheetNumber(number).any()) {
                return Quantity{std::move(number), currency, true};
            }
        }
    }
    const std::size_t end = std::min(cell.find_first_not_of("+-0123456789.,' "), cell.size());
    const std::string_view number = trimmed(cell.substr(0, end));
    const std::string_view unit = trimmed(cell.substr(end));
    constexpr std::size_t longestUnit = 12;
    if (unit.empty() || unit.size() > longestUnit || unit.find(' ') != std::string_view::npos ||
        static_cast<unsigned char>(unit[0]) < 'A' || !readSpreadsheetNumber(number).any()) {
        return std::nullopt;
    }
    return Quantity{std::string(number), unit, false, number.size() + unit.size() < cell.size()};
}

bool isMissingCell(std::string_view cell) {
    if (!cell.empty() && isDigit(cell.back())) {
        return false;
    }
    constexpr std::array<std::string_view, 12> spellings{
        "", "?", "-", "na", "n/a", "#n/a", "<na>", "nan", "null", "\\n", "#nv", "\u2013"};
    return std::ranges::any_of(
        spellings, [cell](std::string_view missing) { return equalsIgnoringCase(cell, missing); });
}

void CellTally::add(std::string_view cell) {
    if (isMissingCell(cell)) {
        return;
    }
    const NumberReadings readings = readSpreadsheetNumber(cell);
    ++(readings.any() ? numbers : parseTruth(cell) ? truths : words);
    points = points || (readings.withPoint && !readings.withComma);
    commas = commas || (readings.withComma && !readings.withPoint);
}

} // namespace tightrope
