#include "app/cli/command.h"
#include "app/cli/label_report.h"
#include "app/cli/prediction_report.h"
#include "app/cli/run_on_data.h"
#include "app/cli/run_report.h"

#include <tightrope/core/error.h>
#include <tightrope/core/words.h>
#include <tightrope/io/model_files.h>

#include <fmt/format.h>

#include <algorithm>

namespace tightrope::cli {
namespace {

class Predict : public Command {
public:
    void declare(Arguments& arguments) override {
        inputs_.declare(arguments);
        arguments.add("--out", out_, "FILE",
                      "Write here, as CSV if it ends in .csv; standard output by default");
        arguments.addChoice("--format", format_, {"csv", "tsv"},
                            "Print a table in place of the data's own format");
        arguments.addChoice("--inference", inference_, {"relaxed", "exact"},
                            "Round the fractional examples, or solve them exactly; each row then "
                            "says which answer it got");
        arguments.addFlag("--scores", request_.scores, "Add each label's margin and marginal");
        arguments.add("--best", request_.best, "K", "List the K best labellings of each example");
        arguments.addFlag("--keep-labels", request_.keepsLabels,
                          "Hold the labels that the data gives, and complete the others");
        arguments.addFlag(
            "--by-label", byLabel_,
            "For labelled data, report each label's scores and the confusion of tags");
        arguments.add("--as-model", modelOf_, "N",
                      "Write example N, counted from 1, to --out as a model file");
    }

    void run(Context& context) override {
        checkOptions(context);
        if (inference_) {
            request_.exact = *inference_ == "exact";
        }
        // Without these, standard output holds the predictions alone.
        const bool reports = out_ || context.json;
        const LabelReading labels = request_.keepsLabels ? LabelReading::Read
                                    : reports            ? LabelReading::ReadIfSound
                                                         : LabelReading::PassedOver;
        const auto [record, loaded, project, run] =
            inputs_.load(context, OutlineBlobs::Skip, out_.value_or(""), labels);
        if (modelOf_) {
            writeExample(context, *record, loaded.data);
            return;
        }
        const ScoredPredictions predictions =
            predict(*record, loaded.data, context.control, request_);
        const bool stopped = warnOfGaps(context, loaded.data, predictions);
        if (out_) {
            context.warn(writePredictions(*out_, loaded, predictions));
        }
        const bool byLabel = byLabel_ && !predictions.scores.figures.empty();
        if (context.json) {
            Json test = splitJson(predictions.figures, Split::Test);
            if (byLabel) {
                addLabelJson(predictions.scores, test);
            }
            context.printJson({{"examples", loaded.data.size()},
                               {"status", stopped ? "stopped" : "completed"},
                               {"test", test},
                               {"predictions", predictionsJson(loaded.data, predictions)}});
        } else if (out_) {
            printTable({{fmt::format("Wrote {} examples to {}.", loaded.data.size(), *out_)}});
            printPredictionFigures(predictions);
            if (byLabel) {
                printLabelScores(predictions.scores);
            }
        } else {
            printData(formatPredictions(loaded, predictions, format_.value_or("")));
        }
    }

private:
    void checkOptions(const Context& context) const {
        if (format_ && (out_ || context.json)) {
            throw Error(
                "--format is for standard output, so it goes with neither --out nor --json");
        }
        if (byLabel_ && !out_ && !context.json) {
            throw Error("--by-label needs --out or --json, to keep it apart from the predictions");
        }
        if (modelOf_ &&
            (!out_ || inference_ || request_.scores || request_.best != 0 || byLabel_)) {
            throw Error("--as-model needs --out with a model's name, such as row.cfn, and gives "
                        "no answers; solve that file for them");
        }
    }

    /// True if it was stopped.
    bool warnOfGaps(Context& context, const Dataset& data,
                    const ScoredPredictions& predictions) const {
        const auto quick = std::ranges::count(predictions.examples, false, &Prediction::finished);
        if (quick > 0) {
            context.warn(fmt::format("stopped early: {} of {} examples have only a quick answer",
                                     quick, data.size()));
        }
        if (predictions.incomplete > 0) {
            context.warn(fmt::format("stopped early: {} of {} examples lack an exact answer, "
                                     "scores or some of their best labellings",
                                     predictions.incomplete, data.size()));
        }
        const auto isLabelled = [](const Example& example) { return !example.labels.empty(); };
        if (request_.keepsLabels && std::ranges::none_of(data.examples, isLabelled)) {
            context.warn("--keep-labels has no effect, because the data gives no labels");
        }
        if (byLabel_ && predictions.scores.figures.empty()) {
            context.warn("--by-label has no effect, because no labels were scored");
        }
        return quick > 0 || predictions.incomplete > 0;
    }

    void writeExample(Context& context, const RunRecord& record, const Dataset& data) const {
        const RunControl control = context.allOrNothing();
        const ExampleModel model =
            predictedModel(record, data, std::max(*modelOf_, 0) - 1, request_.keepsLabels, control);
        context.warn(writeModel(*out_, model.graph, control));
        if (context.json) {
            context.printJson({{"variables", model.graph.variableCount()}});
        } else {
            printTable({{fmt::format("Wrote example {} to {}, as a model of {}.", *modelOf_, *out_,
                                     counted(model.graph.variableCount(), "variable"))}});
        }
    }

    RunOnData inputs_;
    std::optional<std::string> out_;
    std::optional<std::string> format_;
    std::optional<std::string> inference_;
    PredictionRequest request_;
    bool byLabel_ = false;
    std::optional<int> modelOf_;
};

} // namespace

CommandEntry predictCommand() {
    return describeCommand<Predict>(
        {"predict", "Label new data with a trained run, with each example's distance bounds",
         "tightrope predict yeast.tightrope new.arff --out labels.csv"});
}

} // namespace tightrope::cli
