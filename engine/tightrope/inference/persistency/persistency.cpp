#include <tightrope/inference/persistency/persistency.h>

#include <algorithm>

namespace tightrope {
namespace {

bool canBeCompared(const Persistency& persistency, const Analysis& analysis) {
    return persistency.status != Status::Infeasible && analysis.relaxed &&
           analysis.relaxed->status == Status::Optimal;
}

} // namespace

const char* toString(Trust trust) {
    return trust == Trust::Settled ? "settled" : trust == Trust::Tied ? "tied" : "open";
}

Trust Persistency::trustIn(int variable) const {
    if (possibleStates[variable].size() == 1) {
        return Trust::Settled;
    }
    return isTied[variable] != 0 ? Trust::Tied : Trust::Open;
}

int Persistency::count(Trust trust) const {
    int total = 0;
    for (int variable = 0; variable < std::ssize(possibleStates); ++variable) {
        total += !possibleStates[variable].empty() && trustIn(variable) == trust ? 1 : 0;
    }
    return total;
}

std::optional<DistanceBounds> narrowedDistance(const Persistency& persistency,
                                               const Analysis& analysis) {
    // An integral solution is itself the assignment that the distance is measured to.
    if (!analysis.distanceBounds || !canBeCompared(persistency, analysis) ||
        analysis.relaxed->integral()) {
        return analysis.distanceBounds;
    }
    const Coordinates& coordinates = *analysis.coordinates;
    DistanceBounds range{0, 0};
    for (int variable = 0; variable < coordinates.variableCount(); ++variable) {
        const auto marginal = coordinates.ofVariable(analysis.relaxed->marginals, variable);
        const auto [least, most] = std::ranges::minmax(persistency.possibleStates[variable], {},
                                                       [&](int state) { return marginal[state]; });
        range.lower += 1 - marginal[most];
        range.upper += 1 - marginal[least];
    }
    range.lower /= std::max(1, coordinates.variableCount());
    range.upper /= std::max(1, coordinates.variableCount());
    // Where the range has closed, rounding can leave U a hair below it.
    if (analysis.distanceBounds->upper >= range.lower) {
        range.upper = std::min(range.upper, analysis.distanceBounds->upper);
    }
    return range;
}

std::vector<int> integralButWrong(const Persistency& persistency, const Analysis& analysis) {
    std::vector<int> variables;
    for (int variable = 0;
         canBeCompared(persistency, analysis) && variable < analysis.coordinates->variableCount();
         ++variable) {
        const auto marginal =
            analysis.coordinates->ofVariable(analysis.relaxed->marginals, variable);
        const auto chosen = static_cast<int>(std::ranges::max_element(marginal) - marginal.begin());
        if (fractionality(marginal) <= integralTolerance &&
            !std::ranges::binary_search(persistency.possibleStates[variable], chosen)) {
            variables.push_back(variable);
        }
    }
    return variables;
}

} // namespace tightrope
