#include "app/cli/proof_report.h"

#include <fmt/format.h>

namespace tightrope::cli {

Json verdictJson(const ProofVerdict& verdict) {
    return {{"upper_bound", verdict.upperBound},
            {"value", verdict.value},
            {"optimal", verdict.isOptimal},
            {"infeasible", verdict.isInfeasible()}};
}

std::string verdictInWords(const ProofVerdict& verdict) {
    if (verdict.isInfeasible()) {
        return "no assignment is allowed";
    }
    if (verdict.isOptimal) {
        return fmt::format("its assignment, which scores {}, is optimal",
                           formatNumber(verdict.value, 12));
    }
    // Every digit, since a rounded bound could be false.
    return fmt::format("no assignment scores more than {}; {}", verdict.upperBound,
                       verdict.value == forbidden
                           ? "it gives no allowed assignment"
                           : fmt::format("its own scores {}", verdict.value));
}

} // namespace tightrope::cli
