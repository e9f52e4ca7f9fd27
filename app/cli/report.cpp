#include "app/cli/command.h"

#include <tightrope/core/words.h>
#include <tightrope/experiment/project/finding_runs.h>
#include <tightrope/experiment/project/output_guard.h>
#include <tightrope/experiment/project/project_edits.h>
#include <tightrope/experiment/project/project_store.h>
#include <tightrope/experiment/report/reports.h>
#include <tightrope/experiment/tuning/criteria.h>
#include <tightrope/io/text/output_file.h>

#include <fmt/format.h>

namespace tightrope::cli {
namespace {

class ReportCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.add("project", file_, "PROJECT", "A project with a trained run");
        arguments.add("--out", out_, "FILE.html", "The page to write");
        arguments.add("--run", run_, "NAME|ID",
                      "Report this run; by default the latest, or its experiment if it has one");
        arguments.add("--experiment", experiment_, "NAME|ID", "Report this experiment");
        arguments.addChoice("--compare-by", figure_, namesIn(criteria(), {"auto"}),
                            "The held-out figure that decides an experiment's best setting");
    }

    void run(Context& context) override {
        if (!out_ || !asciiLowerCase(std::filesystem::path(*out_).extension().string())
                          .starts_with(".htm")) {
            throw Error("name the page with --out FILE.html");
        }
        if (run_ && experiment_) {
            throw Error("give only one of --run and --experiment");
        }
        ItemId item = 0;
        const auto choose = [&](const Project& outline) {
            item = subjectIn(outline);
            std::vector<ItemId> runs;
            for (const ProjectRun& run : outline.runs) {
                if (run.id == item || run.experiment == item) {
                    runs.push_back(run.id);
                }
            }
            return runs;
        };
        const Project project = readProject(file_, choose, OutlineBlobs::Skip);
        OutputGuard().readsDataOf(project).writes(*out_);
        const bool isRun = project.run(item) != nullptr;
        writeFile(*out_,
                  isRun ? runReport(project, item) : experimentReport(project, item, figure_));
        if (context.json) {
            context.printJson({{"file", *out_},
                               {"run", isRun ? Json(item) : Json()},
                               {"experiment", isRun ? Json() : Json(item)}});
        } else {
            printTable(
                {{fmt::format("Wrote the report of {} {}, '{}', to {}",
                              isRun ? "run" : "experiment", item, *nameOf(project, item), *out_)}});
        }
    }

private:
    ItemId subjectIn(const Project& project) const {
        if (experiment_) {
            return findExperiment(project, experiment_).id;
        }
        const ProjectRun& run = findTrainedRun(project, run_);
        return run_ || run.experiment == 0 ? run.id : run.experiment;
    }

    std::string file_;
    std::optional<std::string> out_;
    std::optional<std::string> run_;
    std::optional<std::string> experiment_;
    std::string figure_ = "auto";
};

} // namespace

CommandEntry reportCommand() {
    return describeCommand<ReportCommand>(
        {.name = "report",
         .summary = "Write a self-contained page about a run or an experiment",
         .example = "tightrope report yeast.tightrope --out yeast.html",
         .computes = false});
}

} // namespace tightrope::cli
