#include "ui/pages/model/answer_shadings.h"

#include "ui/support/labels.h"

#include <algorithm>

namespace tightrope::ui {

Shading relaxedShading(const Answer& answer) {
    const auto marginals = answer.marginals();
    if (marginals.empty()) {
        return {.caption = Tr::tr("Relaxed: no solution")};
    }
    const RelaxedResult& relaxed = *answer.analysis.relaxed;
    return {.caption = Tr::tr("Relaxed%1 · %2 of %3 fractional")
                           .arg(relaxed.status == Status::Optimal ? "" : Tr::tr(" (unproven)"))
                           .arg(relaxed.fractionalVariables)
                           .arg(answer.graph->variableCount()),
            .marginals = {marginals.begin(),
                          marginals.begin() + answer.problem->coordinates->variableEntries()},
            .broken = answer.relaxedLosses->brokenRules};
}

Shading roundedShading(const Answer& answer) {
    if (answer.rounded().empty()) {
        return {.caption = Tr::tr("Rounded: nothing to round")};
    }
    const RoundingResult& rounded = *answer.analysis.rounded;
    Shading shading = Shading::ofAssignment(*answer.graph, rounded.assignment,
                                            Tr::tr("Rounded (%1)").arg(toQt(rounded.scheme)));
    shading.marks.resize(rounded.assignment.size());
    shading.broken = answer.roundedLosses->brokenRules;
    if (answer.exactIsProven()) {
        shading.markDifferences(rounded.assignment, answer.exact());
        shading.caption +=
            Tr::tr(" · %1 ≠ exact").arg(std::ranges::count(shading.marks, Shading::Mark::Differs));
    }
    if (!rounded.feasible()) {
        shading.caption += Tr::tr(" · × forbidden");
        for (const int step : answer.forbiddenSteps) {
            shading.marks[rounded.order[step]] = Shading::Mark::Forbidden;
        }
    }
    return shading;
}

Shading exactShading(const Answer& answer, std::span<const int> truth) {
    if (answer.exact().empty()) {
        return {.caption =
                    answer.finished ? Tr::tr("Exact: no assignment") : Tr::tr("Exact: searching…")};
    }
    Shading shading =
        Shading::ofAssignment(*answer.graph, answer.exact(),
                              !answer.exactIsProven() ? Tr::tr("Best found (unproven)")
                              : answer.tied           ? Tr::tr("Exact · one of several that tie")
                                                      : Tr::tr("Exact"));
    shading.broken = answer.exactLosses->brokenRules;
    if (truth.size() == answer.exact().size()) {
        shading.markDifferences(answer.exact(), truth);
        shading.caption +=
            Tr::tr(" · %1 ≠ truth").arg(std::ranges::count(shading.marks, Shading::Mark::Differs));
    }
    return shading;
}

Shading differenceShading(const Answer& answer) {
    Shading shading = relaxedShading(answer);
    if (answer.marginals().empty() || answer.exact().empty()) {
        return {.caption = Tr::tr("Difference: needs a relaxed and an exact answer")};
    }
    shading.broken.clear();
    shading.caption = answer.exactIsProven() ? Tr::tr("Difference from exact")
                                             : Tr::tr("Difference from best found (unproven)");
    for (int variable = 0; variable < answer.graph->variableCount(); ++variable) {
        const auto weights = answer.problem->coordinates->ofVariable(answer.marginals(), variable);
        shading.heat.push_back(1 - weights[answer.exact()[variable]]);
    }
    return shading;
}

Shading probabilityShading(const Probabilities& found) {
    if (found.marginals.empty()) {
        return {.caption = found.status == ProbabilityStatus::Infeasible
                               ? Tr::tr("Probabilities: none, as no assignment is allowed")
                               : Tr::tr("Probabilities: stopped before any were found")};
    }
    return {.caption =
                found.status == ProbabilityStatus::Exact ? Tr::tr("Probabilities · exact")
                : found.draws > 0
                    ? Tr::tr("Probabilities · only estimates, from %Ln draw(s)", "", found.draws)
                    : Tr::tr("Probabilities · only estimates"),
            .marginals = found.marginals,
            .areProbabilities = true};
}

Shading conflictShading(const FactorGraph& graph, const Conflict& conflict) {
    Shading shading{.caption = conflict.isMinimal
                                   ? Tr::tr("Infeasible · a minimal conflict")
                                   : Tr::tr("Infeasible · a conflict, perhaps not minimal"),
                    .marks = std::vector(graph.variableCount(), Shading::Mark::None),
                    .broken = conflict.factors,
                    .showsConflict = true};
    for (const int variable : conflict.observedVariables()) {
        shading.marks[variable] = Shading::Mark::Conflicts;
    }
    return shading;
}

} // namespace tightrope::ui
