#pragma once

#include <tightrope/model/coordinates.h>

namespace tightrope {

using Neighbours = std::vector<std::vector<int>>;

/// For each variable, in order, the others that share a scope with it. If `among` is given, only
/// the variables that it marks take part.
Neighbours neighboursIn(const Coordinates& coordinates, std::span<const char> among = {});

} // namespace tightrope
