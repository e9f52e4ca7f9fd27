#include <tightrope/io/answers/proof_report.h>

#include <fmt/format.h>

namespace tightrope {

Json verdictJson(const ProofVerdict& verdict) {
    return {{"upper_bound", verdict.upperBound},
            {"value", verdict.value},
            {"optimal", verdict.isOptimal},
            {"infeasible", verdict.isInfeasible()}};
}

Json validProofJson(const ProofVerdict& verdict) {
    Json object{{"valid", true}};
    object.update(verdictJson(verdict));
    return object;
}

Json refusedProofJson(const Error& refusal) {
    Json object{{"valid", false}};
    object.update(verdictJson({}));
    object.update({{"line", refusal.line() > 0 ? Json(refusal.line()) : Json()},
                   {"reason", refusal.cause()}});
    return object;
}

std::string verdictInWords(const ProofVerdict& verdict) {
    if (verdict.isInfeasible()) {
        return "no assignment is allowed";
    }
    if (verdict.isOptimal) {
        return fmt::format("its assignment, which scores {:.12g}, is optimal", verdict.value + 0.0);
    }
    // Every digit, since a rounded bound could be false.
    return fmt::format("no assignment scores more than {}; {}", verdict.upperBound,
                       verdict.value == forbidden
                           ? "it gives no allowed assignment"
                           : fmt::format("its own scores {}", verdict.value));
}

} // namespace tightrope
