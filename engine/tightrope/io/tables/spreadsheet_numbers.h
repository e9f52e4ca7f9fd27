#pragma once

#include <optional>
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

/// An empty cell, "?", "NA" and the like.
bool isMissingCell(std::string_view cell);

} // namespace tightrope
