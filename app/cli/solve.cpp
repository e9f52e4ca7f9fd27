#include "app/cli/analysis_report.h"
#include "app/cli/command.h"
#include "app/cli/data_arguments.h"

#include <tightrope/core/error.h>
#include <tightrope/inference/exact/catalogue.h>
#include <tightrope/inference/relaxed/catalogue.h>
#include <tightrope/inference/rounding/schemes.h>
#include <tightrope/io/formats.h>
#include <tightrope/io/model_files.h>
#include <tightrope/model/evidence.h>

namespace tightrope::cli {
namespace {

class Solve : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.add("model", model_, "MODEL",
                      "A model file, compressed or not: " + extensionsToRead(FileKind::Model));
        arguments.add("--evidence", evidence_, "FILE", "A UAI evidence file");
        declareEncoding(arguments, encoding_);
        arguments.add("--clamp", clamps_, "VAR=STATE",
                      "Fix a variable, by name or by index from 0; repeatable");
        arguments.add("--forbid", forbids_, "VAR=STATE", "Rule a state out; repeatable");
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
        arguments.addFlag("--stages", showsStages_, "Also show the time of each stage");
    }

    void run(Context& context) override {
        completeOptions(context);
        LoadedModel loaded = readModel(model_, context.reading(), encoding_);
        context.warn(loaded.warnings);
        FactorGraph& graph = loaded.graph;
        if (evidence_) {
            context.warn(readEvidence(*evidence_, graph, context.reading(), encoding_));
        } else if (const auto beside = evidenceBeside(model_)) {
            context.warn("the evidence in " + beside->string() +
                         " is not used; give it with --evidence");
        }
        for (const std::string& clamp : clamps_) {
            const auto [variable, state] = findVariableState(graph, clamp);
            graph.clamp(variable, state);
        }
        for (const std::string& forbid : forbids_) {
            const auto [variable, state] = findVariableState(graph, forbid);
            graph.setAllowed(variable, state, false);
        }
        const Analysis analysis = analyse(compile(graph), options_, context.control);
        if (context.json) {
            Json object = analysisJson(graph, options_, analysis);
            if (showsStages_) {
                object["stages"] = stagesJson(analysis);
            }
            context.printJson(std::move(object));
            return;
        }
        printAnalysis(graph, analysis);
        if (showsStages_) {
            printStages(analysis);
        }
    }

private:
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

    std::string model_;
    std::string encoding_;
    std::optional<std::string> evidence_;
    std::vector<std::string> clamps_;
    std::vector<std::string> forbids_;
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
