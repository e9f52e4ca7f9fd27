#include "app/cli/command.h"
#include "app/cli/data_arguments.h"

#include <tightrope/core/error.h>
#include <tightrope/experiment/project/output_guard.h>
#include <tightrope/io/any_file.h>
#include <tightrope/io/formats.h>

#include <fmt/format.h>

namespace tightrope::cli {
namespace {

class ConvertCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.add("in", input_, "FILE", "A model or a dataset");
        arguments.add("out", output_, "FILE",
                      "Its extension picks the format; add .gz, .xz, .bz2 or .zst to compress");
        arguments.add("--evidence", evidence_, "FILE", "UAI evidence to write into the model");
        declareDataOptions(arguments, options_);
    }

    void run(Context& context) override {
        OutputGuard().readsData(input_, options_).reads(evidence_.value_or("")).writes(output_);
        auto loaded = readModelOrData(input_, options_, context.reading());
        if (LoadedModel* model = std::get_if<LoadedModel>(&loaded)) {
            context.warn(model->warnings);
            if (evidence_) {
                context.warn(
                    readEvidence(*evidence_, model->graph, context.reading(), options_.encoding));
            }
            context.warn(writeModel(output_, model->graph, context.control));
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
    std::string input_;
    std::string output_;
    std::optional<std::string> evidence_;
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
