#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tightrope {

/// Days since the start of 1970, with the time of day as a fraction; a time alone is just that
/// fraction. `order` is "dmy", "mdy" or "ymd", and matters only where the text leaves it open.
std::optional<double> readDate(std::string_view text, std::string_view order);

/// Whether it has a day, a month and a year, in some order. "2010-11" and "3:15" need not be dates.
bool isFullDate(std::string_view text);

/// Rewrites a date as ISO 8601 if the pattern has it in digits at fixed places, as "yyyyMMdd"
/// does. Patterns are Java's, which ARFF uses. Any other text comes back as it is.
std::string withDatePatternApplied(std::string_view text, std::string_view pattern);

} // namespace tightrope
