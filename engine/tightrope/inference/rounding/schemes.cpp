#include <tightrope/inference/rounding/schemes.h>

#include <tightrope/inference/rounding/sequential.h>

#include <algorithm>
#include <array>
#include <numeric>

namespace tightrope {
namespace {

RoundingTrace inOrder(Assignment assignment) {
    std::vector<int> order(assignment.size());
    std::iota(order.begin(), order.end(), 0);
    return {std::move(assignment), std::move(order)};
}

RoundingTrace roundToLargest(const Problem& problem, std::span<const double> marginals,
                             Random& /*random*/, const RunControl& /*control*/) {
    return inOrder(largestMarginals(*problem.coordinates, marginals));
}

RoundingTrace roundIndependently(const Problem& problem, std::span<const double> marginals,
                                 Random& random, const RunControl& /*control*/) {
    Assignment assignment(problem.coordinates->variableCount(), 0);
    for (int variable = 0; variable < std::ssize(assignment); ++variable) {
        const auto distribution = problem.coordinates->ofVariable(marginals, variable);
        double left = random.uniform();
        for (int state = 0; state < std::ssize(distribution) && left >= 0; ++state) {
            assignment[variable] = distribution[state] > 0 ? state : assignment[variable];
            left -= distribution[state];
        }
    }
    return inOrder(std::move(assignment));
}

/// Draws a state and a threshold, gives the state to every open variable whose marginal for it is
/// above the threshold, and repeats. Variables with like marginals then tend to round alike.
RoundingTrace roundKleinbergTardos(const Problem& problem, std::span<const double> marginals,
                                   Random& random, const RunControl& control) {
    const Coordinates& coordinates = *problem.coordinates;
    RoundingTrace trace = inOrder(largestMarginals(coordinates, marginals));
    for (auto open = trace.order.begin(); open != trace.order.end() && !control.shouldStop();) {
        const int state = random.below(coordinates.maxStates());
        const double threshold = random.uniform();
        const auto rest = std::stable_partition(open, trace.order.end(), [&](int variable) {
            return state < coordinates.states(variable) &&
                   coordinates.ofVariable(marginals, variable)[state] > threshold;
        });
        for (; open != rest; ++open) {
            trace.assignment[*open] = state;
        }
    }
    return trace;
}

} // namespace

std::span<const RoundingScheme> roundingSchemes() {
    static constexpr std::array schemes{
        RoundingScheme{"largest", "each variable takes its largest marginal", false,
                       roundToLargest},
        RoundingScheme{"sequential", "one variable at a time, steering round forbidden entries",
                       false, roundSequentially},
        RoundingScheme{"independent", "each variable is drawn from its own marginal", true,
                       roundIndependently},
        RoundingScheme{"kleinberg-tardos",
                       "variables share their draws, so like marginals round alike", true,
                       roundKleinbergTardos},
    };
    return schemes;
}

} // namespace tightrope
