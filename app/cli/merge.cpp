#include "app/cli/command.h"
#include "app/cli/experiment_report.h"

#include <tightrope/experiment/project/project_store.h>
#include <tightrope/experiment/sweep/shards.h>

namespace tightrope::cli {
namespace {

class MergeCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.add("project", file_, "FILE", "The project that the shards were run from");
        arguments.add("part", parts_, "FILE", "What 'run --shard' wrote");
        arguments.add("--out", output_, "FILE", "Leave the project as it is, and write a new one");
        report_.declare(arguments);
    }

    void run(Context& context) override {
        ProjectStore store(file_);
        const Project project = merged(store, context);
        if (!output_) {
            store.save(project);
        } else if (ProjectStore fresh(*output_); loadForWriting(fresh).lastId == 0) {
            fresh.save(project);
        } else {
            throw Error(*output_, 0, "there is a project here already, and it would be lost");
        }
        report_.print(project, 0, context);
    }

private:
    Project merged(ProjectStore& store, const Context& context) const {
        const ReadingControl reading = context.reading();
        Project project = store.load();
        report_.guardOutputs().readsDataOf(project).saves(output_.value_or(file_));
        for (const std::string& file : parts_) {
            mergeRuns(project, ProjectStore(file).load(), file);
            if (reading.shouldStop()) {
                throw Error("stopped, and nothing was merged", Error::Kind::Failure);
            }
        }
        return project;
    }

    std::string file_;
    std::vector<std::string> parts_;
    std::optional<std::string> output_;
    ExperimentReport report_;
};

} // namespace

CommandEntry mergeCommand() {
    return describeCommand<MergeCommand>(
        {.name = "merge",
         .summary = "Bring the results of shards into their project",
         .example = "tightrope merge sweep.tightrope part-*.tightrope",
         .computes = false});
}

} // namespace tightrope::cli
