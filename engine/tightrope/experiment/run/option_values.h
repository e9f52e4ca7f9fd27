#pragma once

#include <charconv>
#include <cmath>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

/// The values of those run options that are kept as text.
namespace tightrope {

/// The theorem can ask for more than could ever be drawn.
inline constexpr int mostProposals = 20'000;

/// A finite number, whatever the locale; spaces around it and a plus sign are allowed.
template <class Number>
std::optional<Number> parseOptionNumber(std::string_view text) {
    while (text.starts_with(' ') || text.starts_with('+')) {
        text.remove_prefix(1);
    }
    text = text.substr(0, text.find_last_not_of(' ') + 1);
    Number value{};
    const char* const first = std::to_address(text.begin());
    const auto [end, fault] = std::from_chars(first, first + text.size(), value);
    if (fault != std::errc() || end != first + text.size() ||
        !std::isfinite(static_cast<double>(value))) {
        return std::nullopt;
    }
    return value;
}

/// Numbers between commas.
std::optional<std::vector<double>> parseWeightList(std::string_view text);

} // namespace tightrope
