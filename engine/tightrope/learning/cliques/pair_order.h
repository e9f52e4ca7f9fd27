#pragma once

#include <tightrope/structured/graph_set.h>

#include <algorithm>

namespace tightrope {

/// The place in everyPair(count) of two different variables, given in either order.
inline int placeOfPair(int one, int other, int count) {
    const auto [first, second] = std::minmax(one, other);
    return pairsBefore(first, count) + second - first - 1;
}

} // namespace tightrope
