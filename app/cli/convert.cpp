#include "app/cli/command.h"
#include "app/cli/data_arguments.h"

#include <tightrope/core/error.h>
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
        auto loaded = readModelOrData(input_, options_, context.control);
        if (LoadedModel* model = std::get_if<LoadedModel>(&loaded)) {
            context.warn(model->warnings);
            if (evidence_) {
                context.warn(
                    readEvidence(*evidence_, model->graph, context.control, options_.encoding));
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

const bool convertRegistered =
    registerCommand<ConvertCommand>({.name = "convert",
                                     .summary = "Write a model or a dataset in another format",
                                     .example = "tightrope convert alarm.bif alarm.cfn",
                                     .computes = false});

} // namespace
} // namespace tightrope::cli
