#include "app/cli/command.h"
#include "app/cli/run_on_data.h"

#include <tightrope/core/error.h>
#include <tightrope/experiment/run/predict.h>

#include <fmt/format.h>

#include <algorithm>

namespace tightrope::cli {
namespace {

Json predictionJson(const Prediction& prediction, const Predictions& all) {
    if (!prediction.heads.empty()) {
        return {{"heads", prediction.heads}, {"distance_bounds", nullptr}};
    }
    if (all.scheme.variables.empty()) {
        return {{"elements", prediction.labels}, {"distance_bounds", nullptr}};
    }
    Json object{
        {"labels", all.scheme.labelsOf(prediction.labels)},
        {"distance_bounds", {orNull(prediction.distanceLower), orNull(prediction.distanceUpper)}}};
    for (std::size_t label = 0; label < all.labelValues.size(); ++label) {
        const std::vector<std::string>& names = all.labelValues[label];
        const int value = prediction.labels[label];
        object["values"][all.labelNames[label]] = names.empty() ? Json(value) : Json(names[value]);
    }
    return object;
}

class Predict : public Command {
public:
    void declare(Arguments& arguments) override {
        inputs_.declare(arguments);
        arguments.add("--out", out_, "FILE",
                      "Write here, as CSV if it ends in .csv; standard output by default");
        arguments.addChoice("--format", format_, {"csv", "tsv"},
                            "Print a table in place of the data's own format");
    }

    void run(Context& context) override {
        if (format_ && (out_ || context.json)) {
            throw Error(
                "--format is for standard output, so it goes with neither --out nor --json");
        }
        const auto [record, loaded, project, run] =
            inputs_.load(context, OutlineBlobs::Skip, out_.value_or(""));
        const Predictions predictions = predict(*record, loaded.data, context.control);
        const auto quick = std::ranges::count(predictions.examples, false, &Prediction::finished);
        const bool stopped = quick > 0;
        if (stopped) {
            context.warn(fmt::format("stopped early: {} of {} examples have only a quick answer",
                                     quick, loaded.data.size()));
        }
        if (out_) {
            writePredictions(*out_, loaded, predictions);
        }
        if (context.json) {
            Json examples = Json::array();
            for (int index = 0; index < loaded.data.size(); ++index) {
                const Prediction& prediction = predictions.examples[index];
                const std::string& name = loaded.data.examples[index].name;
                examples.push_back(predictionJson(prediction, predictions));
                examples.back()["example"] = name.empty() ? std::to_string(index + 1) : name;
                examples.back()["finished"] = prediction.finished;
            }
            context.printJson({{"examples", loaded.data.size()},
                               {"status", stopped ? "stopped" : "completed"},
                               {"predictions", examples}});
        } else if (out_) {
            printTable({{fmt::format("Wrote {} examples to {}.", loaded.data.size(), *out_)}});
        } else {
            printData(formatPredictions(loaded, predictions, format_.value_or("")));
        }
    }

private:
    RunOnData inputs_;
    std::optional<std::string> out_;
    std::optional<std::string> format_;
};

} // namespace

CommandEntry predictCommand() {
    return describeCommand<Predict>(
        {"predict", "Label new data with a trained run, with each example's distance bounds",
         "tightrope predict yeast.tightrope new.arff --out labels.csv"});
}

} // namespace tightrope::cli
