#include <tightrope/inference/exact/catalogue.h>
#include <tightrope/inference/exact/exact_solver.h>

namespace tightrope {
namespace {

std::optional<std::string> enumerationDeclines(const Problem& problem,
                                               const RunControl& /*control*/) {
    constexpr double mostAssignments = 1 << 24;
    double assignments = 1;
    for (const int states : problem.coordinates->stateCounts()) {
        assignments *= states;
    }
    if (assignments <= mostAssignments) {
        return std::nullopt;
    }
    return "it has more than 16,777,216 assignments";
}

/// As plain as can be, since the other solvers are checked against it.
ExactResult solveByEnumeration(const Problem& problem, const ExactOptions& options,
                               const RunControl& control, const SearchHooks& /*hooks*/) {
    const Coordinates& coordinates = *problem.coordinates;
    ExactResult result;
    Assignment assignment(coordinates.variableCount(), 0);
    const double workEach = 3.0 * coordinates.tableCount() - 2.0 * coordinates.variableCount();
    for (int tried = 1;; ++tried) {
        if (const double value = problem.score(assignment); value > result.value) {
            result.value = value;
            result.assignment = assignment;
        }
        int variable = coordinates.variableCount() - 1;
        while (variable >= 0 && ++assignment[variable] == coordinates.states(variable)) {
            assignment[variable--] = 0;
        }
        if (variable < 0) {
            result.upperBound = result.value;
            return result;
        }
        if (tried % 64 == 0 && (control.shouldStop() ||
                                (options.workLimit > 0 && tried * workEach > options.workLimit))) {
            return result;
        }
    }
}

} // namespace

ExactSolverEntry enumerationSolver() {
    return {.name = "enumeration",
            .description = "tries every assignment, for tiny models",
            .declines = enumerationDeclines,
            .solve = solveByEnumeration};
}

} // namespace tightrope
