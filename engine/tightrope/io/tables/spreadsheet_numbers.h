#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tightrope {

/// A cell read both ways. "1.5" has only the first reading, "1,5" and "1.234,5" only the second,
/// and "1,234" has two that differ. Thousands may be grouped, and "%" divides by 100.
struct NumberReadings {
    std::optional<double> withPoint;
    std::optional<double> withComma;

    bool any() const { return withPoint || withComma; }
};

NumberReadings readSpreadsheetNumber(std::string_view cell);

/// A number with a currency or a unit, such as "$1,200" or "1.5 kg".
struct Quantity {
    std::string number;
    std::string_view unit;
    bool currency = false;
    bool spaced = false; ///< Whether a blank stands before the unit, as it seldom does in a code.
};

std::optional<Quantity> readQuantity(std::string_view cell);

/// An empty cell, "?", "NA" and the like.
bool isMissingCell(std::string_view cell);

/// What some cells hold, those that are missing aside.
struct CellTally {
    std::int64_t numbers = 0;
    std::int64_t truths = 0; ///< Words for true and false.
    std::int64_t words = 0;
    bool points = false; ///< Some cell makes sense only with a decimal point,
    bool commas = false; ///< or only with a decimal comma.

    void add(std::string_view cell);
};

} // namespace tightrope
