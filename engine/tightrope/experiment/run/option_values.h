#pragma once

#include <optional>
#include <string_view>
#include <vector>

/// The values of those run options that are kept as text.
namespace tightrope {

/// The theorem can ask for more than could ever be drawn.
inline constexpr int mostProposals = 20'000;

/// Numbers between commas.
std::optional<std::vector<double>> parseWeightList(std::string_view text);

} // namespace tightrope
