#include "app/cli/command.h"
#include "app/cli/data_arguments.h"
#include "app/cli/output.h"

#include <tightrope/core/error.h>
#include <tightrope/io/data_files.h>
#include <tightrope/io/formats.h>
#include <tightrope/io/model_files.h>

#include <fmt/format.h>

namespace tightrope::cli {
namespace {

class ConvertCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.add("in", input_, "FILE", "A model or a dataset");
        arguments.add("out", output_, "FILE",
                      "Its extension picks the format; add .gz to compress");
        arguments.add("--evidence", evidence_, "FILE", "UAI evidence to write into the model");
        declareDataOptions(arguments, options_);
    }

    void run(const Context& context) override {
        const Format* target = formatByExtension(output_);
        const FileKind kind = kindOfFile(input_);
        const bool unsure = kind == FileKind::Unknown && target != nullptr;
        if ((unsure ? target->kind : kind) == FileKind::Model) {
            convertModel(context.control);
        } else {
            convertDataset(context.control);
        }
        if (context.json) {
            printJson({{"out", output_}, {"format", target->name}, {"warnings", warnings_}});
        } else {
            printTable({{fmt::format("Wrote {} ({}).", output_, target->title)}});
        }
    }

private:
    void warn(const std::vector<std::string>& warnings) {
        for (const std::string& warning : warnings) {
            printWarning(warning);
            warnings_.push_back(warning);
        }
    }

    void convertModel(const RunControl& control) {
        LoadedModel loaded = readModel(input_, control);
        warn(loaded.warnings);
        if (evidence_) {
            warn(readEvidence(*evidence_, loaded.graph));
        }
        warn(writeModel(output_, loaded.graph));
    }

    void convertDataset(const RunControl& control) {
        const LoadedData loaded = readDataset(input_, options_, control);
        if (evidence_) {
            throw Error("--evidence applies to a model, and this is a dataset");
        }
        warn(loaded.warnings);
        warn(writeDataset(output_, loaded.data));
    }

    std::string input_;
    std::string output_;
    std::optional<std::string> evidence_;
    DataOptions options_;
    std::vector<std::string> warnings_;
};

const bool convertRegistered =
    registerCommand<ConvertCommand>({.name = "convert",
                                     .summary = "Write a model or a dataset in another format",
                                     .example = "tightrope convert alarm.bif alarm.cfn",
                                     .computes = false});

} // namespace
} // namespace tightrope::cli
