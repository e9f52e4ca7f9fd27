#include <tightrope/model/marginals.h>

#include <algorithm>
#include <cmath>

namespace tightrope {

Marginals indicators(const Coordinates& coordinates, std::span<const int> assignment) {
    Marginals marginals(coordinates.size(), 0);
    for (int variable = 0; variable < coordinates.variableCount(); ++variable) {
        marginals[coordinates.variableOffset(variable) + assignment[variable]] = 1;
    }
    for (int scope = 0; scope < coordinates.scopeCount(); ++scope) {
        marginals[coordinates.entry(scope, assignment)] = 1;
    }
    return marginals;
}

double fractionality(std::span<const double> distribution) {
    return std::max(0.0, 1 - std::ranges::max(distribution));
}

int fractionalVariableCount(const Coordinates& coordinates, std::span<const double> marginals) {
    int count = 0;
    for (int variable = 0; variable < coordinates.variableCount(); ++variable) {
        count += fractionality(coordinates.ofVariable(marginals, variable)) > integralTolerance;
    }
    return count;
}

Assignment largestMarginals(const Coordinates& coordinates, std::span<const double> marginals) {
    Assignment assignment(coordinates.variableCount());
    for (int variable = 0; variable < coordinates.variableCount(); ++variable) {
        const auto distribution = coordinates.ofVariable(marginals, variable);
        const double enough = std::ranges::max(distribution) - 1e-9;
        const auto first =
            std::ranges::find_if(distribution, [&](double p) { return p >= enough; });
        assignment[variable] = static_cast<int>(first - distribution.begin());
    }
    return assignment;
}

double distance(const Coordinates& coordinates, std::span<const double> marginals,
                std::span<const int> assignment) {
    double total = 0;
    for (int variable = 0; variable < coordinates.variableCount(); ++variable) {
        total += std::max(
            0.0, 1 - marginals[coordinates.variableOffset(variable) + assignment[variable]]);
    }
    return total / std::max(1, coordinates.variableCount());
}

double distance(std::span<const int> first, std::span<const int> second) {
    double differing = 0;
    for (std::size_t variable = 0; variable < first.size(); ++variable) {
        differing += first[variable] != second[variable];
    }
    return first.empty() ? 0 : differing / static_cast<double>(first.size());
}

double fullDistance(const Coordinates& coordinates, std::span<const double> marginals,
                    std::span<const int> assignment) {
    double total = distance(coordinates, marginals, assignment) * coordinates.variableCount();
    for (int scope = 0; scope < coordinates.scopeCount(); ++scope) {
        total += std::max(0.0, 1 - marginals[coordinates.entry(scope, assignment)]);
    }
    return 2 * total;
}

double meanFractionality(const Coordinates& coordinates, std::span<const double> marginals) {
    double total = 0;
    for (int variable = 0; variable < coordinates.variableCount(); ++variable) {
        total += fractionality(coordinates.ofVariable(marginals, variable));
    }
    return total / std::max(1, coordinates.variableCount());
}

} // namespace tightrope
