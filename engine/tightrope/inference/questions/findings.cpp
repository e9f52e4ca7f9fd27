#include <tightrope/inference/questions/findings.h>

#include <tightrope/core/error.h>
#include <tightrope/inference/time_shares.h>

namespace tightrope {

int Questions::count() const {
    return int{persistency} + int{explain} + int{stateCosts} + int{probabilities};
}

void Questions::check(const AnalysisOptions& options) const {
    const std::string needy = persistency  ? "--persistency"
                              : explain    ? "--explain"
                              : stateCosts ? "--state-costs"
                                           : "";
    if (!options.solveExactly && !needy.empty()) {
        throw Error(needy + " needs exact search, which --only relaxed leaves out");
    }
}

Findings answerQuestions(const FactorGraph& graph, const Problem& problem, Analysis& analysis,
                         const Questions& questions, const RunControl& control) {
    int left = questions.count();
    const auto share = [&] { return shareOfTimeLeft(control, 1.0 / left--); };
    const ExactResult exact = analysis.exact.value_or(ExactResult());
    const bool isInfeasible = exact.status == Status::Infeasible ||
                              (analysis.relaxed && analysis.relaxed->status == Status::Infeasible);
    Findings findings;
    if (questions.explain) {
        const RunControl own = share();
        if (isInfeasible) {
            findings.conflict = findConflict(graph, own);
        } else if (exact.hasAssignment()) {
            findings.broken = lossesOf(graph, exact.assignment);
        }
    }
    if (questions.persistency) {
        findings.persistency = findPersistency(problem, analysis, share());
        analysis.distanceBounds = narrowedDistance(*findings.persistency, analysis);
        findings.integralButWrong = integralButWrong(*findings.persistency, analysis);
    }
    if (questions.probabilities) {
        findings.probabilities = isInfeasible ? Probabilities{ProbabilityStatus::Infeasible}
                                              : findProbabilities(graph, problem, exact.assignment,
                                                                  share(), questions.seed);
    }
    if (questions.stateCosts && exact.hasAssignment()) {
        findings.stateCosts = findStateCosts(problem, exact, {}, control);
    }
    return findings;
}

} // namespace tightrope
