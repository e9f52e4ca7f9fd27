#include "app/cli/command.h"
#include "app/cli/data_arguments.h"
#include "app/cli/model_input.h"

#include <tightrope/core/error.h>
#include <tightrope/experiment/project/output_guard.h>
#include <tightrope/inference/analysis.h>
#include <tightrope/io/any_file.h>
#include <tightrope/io/formats.h>
#include <tightrope/model/editing/graph_edits.h>

#include <fmt/format.h>

namespace tightrope::cli {
namespace {

class ConvertCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.add("in", input_, "FILE", "A model, a dataset, or a project that holds a model");
        arguments.add("out", output_, "FILE",
                      "Its extension picks the format; add .gz, .xz, .bz2 or .zst to compress");
        arguments.add("--evidence", evidence_, "FILE", "UAI evidence to write into the model");
        arguments.addFlag("--tighten", tightens_, "Write the tightened relaxation to an .lp file");
        choice_.declare(arguments);
        declareDataOptions(arguments, options_);
    }

    void run(Context& context) override {
        OutputGuard guard;
        ModelChoice::protect(input_, guard)
            .readsData(input_, options_)
            .reads(evidence_.value_or(""))
            .writes(output_);
        if (tightens_ && formatToWrite(output_, FileKind::Model).writeTightened == nullptr) {
            throw Error("--tighten applies to the relaxation, which only an .lp file holds");
        }
        std::optional<ModelChoice::Chosen> chosen = choice_.read(input_);
        if (chosen && evidence_) {
            clearAllEvidence(chosen->model.graph);
        }
        auto loaded = chosen ? std::move(chosen->model)
                             : readModelOrData(input_, options_, context.reading());
        if (LoadedModel* model = std::get_if<LoadedModel>(&loaded)) {
            context.warn(model->warnings);
            if (evidence_) {
                context.warn(
                    readEvidence(*evidence_, model->graph, context.reading(), options_.encoding));
            }
            context.warn(writeModel(output_, model->graph, context.control,
                                    clustersOf(model->graph,
                                               chosen ? chosen->clusters : std::vector<Cluster>(),
                                               context)));
        } else if (evidence_) {
            throw Error("--evidence applies to a model, and this is a dataset");
        } else {
            const auto& data = std::get<LoadedData>(loaded);
            context.warn(data.warnings);
            context.warn(writeDataset(output_, data.data, context.control));
        }
        const Format& target = *formatByExtension(output_);
        if (context.json) {
            context.printJson({{"out", output_}, {"format", target.name}});
        } else {
            printTable({{fmt::format("Wrote {} ({}).", output_, target.title)}});
        }
    }

private:
    std::vector<Cluster> clustersOf(const FactorGraph& graph, const std::vector<Cluster>& saved,
                                    const Context& context) const {
        const AnalysisOptions options{.solveExactly = false,
                                      .boundDistance = false,
                                      .tighten = true,
                                      .relaxed = {.clusters = saved}};
        return tightens_ ? analyse(compile(graph), options, context.control).clusters : saved;
    }

    ModelChoice choice_;
    std::string input_;
    std::string output_;
    std::optional<std::string> evidence_;
    bool tightens_ = false;
    DataOptions options_;
};

} // namespace

CommandEntry convertCommand() {
    return describeCommand<ConvertCommand>(
        {.name = "convert",
         .summary = "Write a model or a dataset in another format",
         .example = "tightrope convert alarm.bif alarm.cfn",
         .computes = false});
}

} // namespace tightrope::cli
