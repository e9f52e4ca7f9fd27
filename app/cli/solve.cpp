#include "app/cli/analysis_report.h"
#include "app/cli/command.h"
#include "app/cli/model_input.h"
#include "app/cli/question_arguments.h"

#include <tightrope/core/error.h>
#include <tightrope/experiment/project/output_guard.h>
#include <tightrope/inference/exact/catalogue.h>
#include <tightrope/inference/relaxed/catalogue.h>
#include <tightrope/inference/rounding/schemes.h>
#include <tightrope/io/model_files.h>

namespace tightrope::cli {
namespace {

class Solve : public Command {
public:
    void declare(Arguments& arguments) override {
        model_.declare(arguments);
        arguments.addChoice("--only", only_, {"relaxed", "exact"},
                            "Leave out the other side, and whatever needs it");
        arguments.addChoice("--relaxed-solver", options_.relaxed.solver,
                            namesIn(relaxedSolvers(), {"auto"}), "Who solves the relaxation");
        arguments.addChoice("--exact-solver", options_.exact.solver,
                            namesIn(exactSolvers(), {"auto"}), "Who finds the best assignment");
        arguments.addFlag("--tighten", options_.tighten,
                          "Add violated cycles and clusters until none is left");
        arguments.addChoice("--rounding", options_.rounding.scheme, namesIn(roundingSchemes()),
                            "How to round");
        arguments.addFlag("--polish", options_.rounding.polish,
                          "Improve the rounding by local search");
        arguments.add("--draws", options_.rounding.draws, "N",
                      "How often to draw a randomised rounding");
        arguments.add("--best", best_, "K", "Also list the K best assignments");
        arguments.add("--solution", solution_, "FILE",
                      "Write the best assignment: for toulbar2 if FILE ends in .sol, or else as "
                      "UAI's MPE output");
        questions_.declare(arguments);
        arguments.addFlag("--stages", showsStages_, "Also show the time of each stage");
    }

    void run(Context& context) override {
        completeOptions(context);
        OutputGuard guard;
        model_.protect(guard).writes(solution_.value_or(""));
        questions_.prepare(options_, guard);
        const FactorGraph graph = model_.read(context, &options_.relaxed.clusters);
        const FullAnswer answer = questions_.answer(graph, options_, context);
        const Analysis& analysis = answer.analysis;
        if (solution_) {
            writeBest(graph, analysis, context);
        }
        if (context.json) {
            Json object = fullAnswerJson(graph, options_, answer);
            if (showsStages_) {
                object["stages"] = stagesJson(analysis);
            }
            context.printJson(std::move(object));
            return;
        }
        printAnalysis(graph, analysis);
        questions_.print(graph, answer);
        if (showsStages_) {
            printStages(analysis);
        }
    }

private:
    void writeBest(const FactorGraph& graph, const Analysis& analysis, Context& context) const {
        const Assignment* best = analysis.exact && analysis.exact->hasAssignment()
                                     ? &analysis.exact->assignment
                                     : nullptr;
        const bool isProven = best != nullptr && analysis.exact->status == Status::Optimal;
        if (const auto& rounded = analysis.rounded;
            !isProven && rounded &&
            graph.score(rounded->assignment) >
                (best != nullptr ? analysis.exact->value : forbidden)) {
            best = &rounded->assignment;
        }
        if (best == nullptr) {
            context.warn("no allowed assignment was found, so nothing was written to " +
                         *solution_);
            return;
        }
        writeSolution(*solution_, *best);
        if (!isProven) {
            context.warn("the assignment in " + *solution_ +
                         " is the best found, and is not proven optimal");
        }
    }

    void completeOptions(const Context& context) {
        if (best_.value_or(1) < 1 || options_.rounding.draws < 1) {
            throw Error("--best and --draws must be at least 1");
        }
        checkRounding(options_.rounding);
        if (only_ == "relaxed" && best_) {
            throw Error("--best needs exact search, which --only relaxed leaves out");
        }
        if (only_ == "exact" && options_.tighten) {
            throw Error("--tighten applies to the relaxation, which --only exact leaves out");
        }
        options_.relax = only_ != "exact";
        options_.solveExactly = only_ != "relaxed";
        options_.boundDistance = !only_;
        options_.best = best_.value_or(0);
        options_.rounding.seed = context.seed.value_or(0);
    }

    ModelInput model_;
    QuestionArguments questions_;
    std::optional<std::string> solution_;
    std::optional<std::string> only_;
    std::optional<int> best_;
    bool showsStages_ = false;
    AnalysisOptions options_;
};

} // namespace

CommandEntry solveCommand() {
    return describeCommand<Solve>(
        {"solve", "Solve a model's relaxation and the model itself, and compare them",
         "tightrope solve triangle.uai --clamp x0=0 --best 3"});
}

} // namespace tightrope::cli
