#include "app/cli/command.h"

#include <tightrope/experiment/project/finding_runs.h>
#include <tightrope/experiment/project/output_guard.h>
#include <tightrope/experiment/project/project_data.h>
#include <tightrope/experiment/project/project_store.h>
#include <tightrope/experiment/report/weight_export.h>

#include <fmt/format.h>

namespace tightrope::cli {
namespace {

class ExportCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.add("project", file_, "PROJECT", "A project with a trained run");
        arguments.add("--weights", weights_, "FILE.csv|FILE.npz",
                      "Write every weight by name, with the scaling of the features");
        arguments.add("--run", run_, "NAME|ID", "Which run to use; the latest by default");
    }

    void run(Context& context) override {
        if (!weights_) {
            throw Error("say what to write, with --weights FILE.csv or --weights FILE.npz");
        }
        checkWeightsName(*weights_);
        const auto chosen = [&](const Project& outline) {
            return std::vector{findTrainedRun(outline, run_).id};
        };
        const Project project = readProject(file_, chosen, OutlineBlobs::Skip);
        OutputGuard().readsDataOf(project).writes(*weights_);
        const ProjectRun& run = findTrainedRun(project, run_);
        const RunData data =
            loadRunData(*project.dataset(run.dataset), run.record->spec, context.reading());
        context.warn(exportWeights(*run.record, data, *weights_, context.control));
        const std::size_t count = run.record->checkpoints.back().weights->size();
        if (context.json) {
            context.printJson({{"file", *weights_}, {"run", run.id}, {"weights", count}});
        } else {
            printTable({{fmt::format("Wrote the {} weights of run {}, '{}', to {}", count, run.id,
                                     run.name, *weights_)}});
        }
    }

private:
    std::string file_;
    std::optional<std::string> weights_;
    std::optional<std::string> run_;
};

} // namespace

CommandEntry exportCommand() {
    return describeCommand<ExportCommand>(
        {.name = "export",
         .summary = "Write a run's weights for other programs",
         .example = "tightrope export yeast.tightrope --weights yeast.npz",
         .computes = false});
}

} // namespace tightrope::cli
