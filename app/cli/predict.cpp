#include "app/cli/command.h"
#include "app/cli/run_report.h"

#include <tightrope/experiment/project/project_store.h>
#include <tightrope/experiment/run/predict.h>
#include <tightrope/io/data_files.h>
#include <tightrope/structured/synthetic.h>

#include <fmt/format.h>

#include <algorithm>

namespace tightrope::cli {
namespace {

/// What `predict` and `certify` share: a project's run, and new data for it.
class RunOnData : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.add("project", project_, "PROJECT", "A project with a trained run");
        arguments.add("data", data_, "DATA",
                      "New data, laid out like the training data; for a run on generated data, "
                      "synthetic:NAME draws fresh examples");
        arguments.add("--run", run_, "NAME|ID", "Which run to use; the latest by default");
        arguments.add("--examples", examples_, "N", "How many fresh examples to generate");
    }

protected:
    struct Inputs {
        std::shared_ptr<const RunRecord> record;
        LoadedData loaded;
    };

    Inputs load(const Context& context) const {
        const Project project = ProjectStore(project_).load();
        const ProjectRun& run = chooseRun(project);
        if (!run.record->finished()) {
            printWarning(
                fmt::format("the run '{}' is unfinished; its latest weights are used", run.name));
        }
        const ProjectDataset& dataset = *project.dataset(run.dataset);
        const RunControl reading{.stop = context.control.stop, .threads = context.control.threads};
        Inputs inputs{run.record};
        if (data_.starts_with("synthetic:")) {
            if (data_ != "synthetic:" + dataset.synthetic) {
                throw Error(fmt::format("the run '{}' was not trained on {}", run.name, data_));
            }
            const SyntheticOptions options{examples_, run.record->spec.seed, dataset.graph,
                                           context.seed.value_or(0) + 1};
            inputs.loaded.data = *generateData(dataset.synthetic, options, reading).test;
        } else if (examples_) {
            throw Error("--examples is only for synthetic:NAME");
        } else {
            inputs.loaded = dataset.synthetic.empty()
                                ? readDatasetLike(data_, dataset.schema, reading)
                                : readDataset(data_, {}, reading);
        }
        std::ranges::for_each(inputs.loaded.warnings, printWarning);
        return inputs;
    }

private:
    const ProjectRun& chooseRun(const Project& project) const {
        const ProjectRun* chosen = nullptr;
        std::vector<std::string> known;
        for (const ProjectRun& run : project.runs) {
            if (!run.record->checkpoints.empty()) {
                known.push_back(fmt::format("{} '{}'", run.id, run.name));
                chosen =
                    !run_ || run.name == run_ || std::to_string(run.id) == run_ ? &run : chosen;
            }
        }
        if (chosen == nullptr) {
            throw Error(project_, 0,
                        known.empty() ? "it has no trained run"
                                      : fmt::format("it has no trained run '{}'; choose from {}",
                                                    *run_, fmt::join(known, ", ")));
        }
        if (!run_ && known.size() > 1) {
            printWarning(fmt::format("using the latest of {} runs, {}; choose another with --run",
                                     known.size(), known.back()));
        }
        return *chosen;
    }

    std::string project_;
    std::string data_;
    std::optional<std::string> run_;
    std::optional<int> examples_;
};

Json predictionJson(const Prediction& prediction, const Predictions& all, DataKind kind) {
    if (!prediction.heads.empty()) {
        return {{"heads", prediction.heads}, {"distance_bounds", nullptr}};
    }
    if (kind == DataKind::Outputs) {
        return {{"elements", prediction.labels}, {"distance_bounds", nullptr}};
    }
    Json labels = Json::array();
    for (std::size_t at = 0; at < prediction.labels.size(); ++at) {
        if (kind != DataKind::MultiLabel) {
            labels.push_back(all.labelNames[prediction.labels[at]]);
        } else if (prediction.labels[at] == 1) {
            labels.push_back(all.labelNames[at]);
        }
    }
    return {
        {"labels", labels},
        {"distance_bounds", {orNull(prediction.distanceLower), orNull(prediction.distanceUpper)}}};
}

class Predict : public RunOnData {
public:
    void declare(Arguments& arguments) override {
        RunOnData::declare(arguments);
        arguments.add("--out", out_, "FILE",
                      "Write here, as CSV if it ends in .csv; standard output by default");
        arguments.addFlag("--csv", csv_, "Print CSV in place of the data's own format");
    }

    void run(const Context& context) override {
        if (csv_ && (out_ || context.json)) {
            throw Error("--csv is for standard output, so it goes with neither --out nor --json");
        }
        const auto [record, loaded] = load(context);
        const Predictions predictions = predict(*record, loaded.data, context.control);
        if (context.control.shouldStop()) {
            printWarning("stopped early: some examples may have only a quick answer");
        }
        if (out_) {
            writePredictions(*out_, loaded, predictions);
        }
        if (context.json) {
            Json examples = Json::array();
            for (const Prediction& prediction : predictions.examples) {
                examples.push_back(predictionJson(prediction, predictions, loaded.data.kind));
            }
            printJson({{"examples", loaded.data.size()}, {"predictions", examples}});
        } else if (out_) {
            printTable({{fmt::format("Wrote {} examples to {}", loaded.data.size(), *out_)}});
        } else {
            fmt::print("{}", formatPredictions(loaded, predictions, csv_ ? "csv" : ""));
        }
    }

private:
    std::optional<std::string> out_;
    bool csv_ = false;
};

class Certify : public RunOnData {
public:
    void declare(Arguments& arguments) override {
        RunOnData::declare(arguments);
        arguments.add("--delta", delta_, "D", "The chance that the guarantee may fail");
    }

    void run(const Context& context) override {
        const auto [record, loaded] = load(context);
        const Certificate found = certify(*record, loaded.data, delta_, context.control);
        if (context.json) {
            printJson({{"examples", found.examples},
                       {"status", found.unsolved > 0 ? "stopped" : "complete"},
                       {"unsolved", found.unsolved},
                       {"integral_share", found.integralShare},
                       {"distance_bounds", {found.distanceLower, found.distanceUpper}},
                       {"bounds", {{"held-out", boundJson(found.bound)}}}});
            return;
        }
        if (found.unsolved > 0) {
            printWarning(fmt::format("stopped early: {} examples count with a distance of 1",
                                     found.unsolved));
        }
        printTable(
            {{fmt::format(
                 "{:.4g}% of {} examples have integral solutions; their mean distance lies in "
                 "[{:.4g}, {:.4g}].",
                 100 * found.integralShare, found.examples, found.distanceLower,
                 found.distanceUpper)},
             {}});
        printBound(found.bound);
    }

private:
    double delta_ = 0.05;
};

const bool predictRegistered = registerCommand<Predict>(
    {"predict", "Label new data with a trained run, with each example's distance bounds",
     "tightrope predict yeast.tightrope new.arff --out labels.csv"});
const bool certifyRegistered = registerCommand<Certify>(
    {"certify", "Bound a run's expected integrality distance from new data; it needs no labels",
     "tightrope certify yeast.tightrope new.arff --delta 0.01"});

} // namespace
} // namespace tightrope::cli
