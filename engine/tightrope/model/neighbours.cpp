#include <tightrope/model/neighbours.h>

#include <algorithm>

namespace tightrope {

Neighbours neighboursIn(const Coordinates& coordinates, std::span<const char> among) {
    const auto takesPart = [&](int variable) { return among.empty() || among[variable] != 0; };
    Neighbours neighbours(coordinates.variableCount());
    for (int variable = 0; variable < coordinates.variableCount(); ++variable) {
        if (!takesPart(variable)) {
            continue;
        }
        std::vector<int>& list = neighbours[variable];
        for (const int scope : coordinates.scopesOf(variable)) {
            std::ranges::copy_if(coordinates.scope(scope), std::back_inserter(list), takesPart);
        }
        std::ranges::sort(list);
        list.erase(std::unique(list.begin(), list.end()), list.end());
        std::erase(list, variable);
    }
    return neighbours;
}

} // namespace tightrope
