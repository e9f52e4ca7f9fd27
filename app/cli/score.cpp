#include "app/cli/command.h"
#include "app/cli/model_input.h"

#include <tightrope/core/words.h>
#include <tightrope/io/model_files.h>

#include <fmt/format.h>

namespace tightrope::cli {
namespace {

/// The first thing that rules out an assignment which is not allowed.
std::string whyForbidden(const FactorGraph& graph, const Assignment& assignment) {
    for (int variable = 0; variable < graph.variableCount(); ++variable) {
        if (!graph.isAllowed(variable, assignment[variable])) {
            return fmt::format("the evidence rules out {}={}", graph.variableName(variable),
                               graph.stateName(variable, assignment[variable]));
        }
    }
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        if (!graph.isSwitchedOff(factor) && graph.factorScore(factor, assignment) == forbidden) {
            return fmt::format("factor {} forbids it", inQuotes(graph.factorName(factor)));
        }
    }
    return fmt::format("it does not score more than the model's bound, {}",
                       graph.scoreToBeat().value_or(forbidden));
}

class ScoreCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        model_.declare(arguments);
        arguments.add("solution", solution_, "SOLUTION",
                      "UAI's MPE output, toulbar2's .sol, or a SAT solver's output");
    }

    void run(Context& context) override {
        const FactorGraph graph = model_.read(context);
        const LoadedSolution solution =
            readSolution(solution_, graph, context.reading(), model_.encoding());
        context.warn(solution.warnings);
        const double value = graph.score(solution.assignment);
        const bool feasible = value != forbidden;
        const std::string reason = feasible ? "" : whyForbidden(graph, solution.assignment);
        if (context.json) {
            context.printJson({{"value", value},
                               {"feasible", feasible},
                               {"reason", feasible ? Json() : Json(reason)}});
        } else {
            printTable(
                {{feasible ? fmt::format("The assignment scores {}.", formatNumber(value, 15))
                           : fmt::format("The assignment is not allowed: {}.", reason)}});
        }
    }

private:
    ModelInput model_;
    std::string solution_;
};

} // namespace

CommandEntry scoreCommand() {
    return describeCommand<ScoreCommand>({.name = "score",
                                          .summary = "Score an assignment that a solver wrote",
                                          .example = "tightrope score triangle.uai best.sol",
                                          .computes = false});
}

} // namespace tightrope::cli
