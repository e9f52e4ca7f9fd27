#include "app/cli/run_on_data.h"

#include "app/cli/data_arguments.h"

#include <tightrope/experiment/project/finding_runs.h>
#include <tightrope/experiment/project/output_guard.h>

#include <fmt/format.h>

namespace tightrope::cli {

void RunOnData::declare(Arguments& arguments) {
    arguments.add("project", project_, "PROJECT", "A project with a trained run");
    arguments.add("data", data_, "DATA",
                  "New data, laid out like the training data; for a run on generated data, "
                  "synthetic:NAME draws fresh examples");
    arguments.add("--run", run_, "NAME|ID", "Which run to use; the latest by default");
    arguments.add("--examples", examples_, "N", "How many fresh examples to generate");
    arguments.addFlag("--text", isPlainText_,
                      "DATA is plain text for a tagger or a parser, with a sentence on each line");
    arguments.add("--sentence", sentences_, "TEXT",
                  "Such a line, in place of DATA; may be repeated");
    declareTextOptions(arguments, options_);
}

RunOnData::Inputs RunOnData::load(Context& context, OutlineBlobs ofOtherRuns,
                                  const std::string& output, LabelReading labels) const {
    if (data_.has_value() == !sentences_.empty()) {
        throw Error("give either DATA or --sentence");
    }
    NewData wanted{data_.value_or(""), examples_, context.seed.value_or(0),
                   options_,           labels,    isPlainText_};
    for (const std::string& sentence : sentences_) {
        wanted.typed.append(sentence).append("\n");
    }
    const ReadingControl reading = context.reading();
    const auto chosenRun = [&](const Project& outline) {
        return std::vector{findTrainedRun(outline, run_).id};
    };
    const Project project = readProject(project_, chosenRun, ofOtherRuns);
    OutputGuard().readsDataOf(project).readsData(wanted.source).writes(output);
    const ProjectRun& run = findTrainedRun(project, run_);
    if (const std::size_t trained = trainedRuns(project).size(); !run_ && trained > 1) {
        context.warn(fmt::format("using the latest of {} runs, {} '{}'; choose another with --run",
                                 trained, run.id, run.name));
    }
    if (!run.record->finished()) {
        context.warn(
            fmt::format("the run '{}' is unfinished; its latest weights are used", run.name));
    }
    Inputs inputs{run.record, loadNewData(project, run, wanted, reading), project, run.id};
    context.warn(inputs.loaded.warnings);
    return inputs;
}

} // namespace tightrope::cli
