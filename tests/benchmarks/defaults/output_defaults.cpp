// The comparisons from which max-all and max-random have their defaults. They read no test file.

#include "tests/benchmarks/benchmark.h"

#include <tightrope/experiment/project/project_data.h>
#include <tightrope/experiment/run/measurement.h>
#include <tightrope/experiment/run/resolve.h>

#include <fmt/format.h>

namespace tightrope::bench {
namespace {

/// A task with another first step, which is no option of a run. A trainer asks it nothing else.
class RescaledStep final : public Task {
public:
    RescaledStep(const Task& task, double factor)
        : Task(task.traits), task_(task), factor_(factor) {}

    double firstStep(const TrainingProblem& problem) const override {
        return factor_ * task_.firstStep(problem);
    }
    std::vector<Structure> structuresFor(const Dataset& data) const override {
        return task_.structuresFor(data);
    }
    std::string_view defaultTrainer(const tightrope::Settings& settings,
                                    const Dataset& data) const override {
        return task_.defaultTrainer(settings, data);
    }
    double defaultLambda(const tightrope::Settings& settings,
                         const TrainingSample& sample) const override {
        return task_.defaultLambda(settings, sample);
    }
    std::shared_ptr<const OutputSet> apply(const FeatureMap& map, const Dataset& data,
                                           const tightrope::Settings& settings,
                                           const StopCheck& checkStop) const override {
        return task_.apply(map, data, settings, checkStop);
    }

private:
    const Task& task_;
    double factor_;
};

/// The share of labels or heads that are right on a quarter of the file, after training on the
/// rest. It is the mean of two of the four such folds.
std::string validate(RunSpec spec, const RunData& data, double stepFactor = 1) {
    constexpr int foldsUsed = 2;
    double accuracy = 0;
    double seconds = 0;
    spec.folds = 4;
    for (spec.fold = 0; spec.fold < foldsUsed; ++spec.fold) {
        const PreparedRun run({spec}, data);
        const RescaledStep task(run.task, stepFactor);
        const auto trainer = run.settings.trainer->make(
            {task, *run.taught, run.settings, run.facts, std::vector(run.train.size(), 1.0)});
        seconds += cpuSeconds([&] {
            while (trainer->passes() < run.settings.passes) {
                trainer->step({.threads = 1});
            }
        });
        const std::vector<double> weights = trainer->weights();
        Measurement measurement(run, weights, Measurement::Extent::HeldOut);
        measurement.measure(Depth::Quick, {});
        accuracy += 1 - measurement.figures().at("test.hamming");
    }
    return fmt::format("{:.2f}% in {:.1f} s", 100 * accuracy / foldsUsed, seconds / foldsUsed);
}

std::optional<RunData> trainingFile(const Settings& settings, const std::string& name) {
    if (!exists(settings.datasets / name)) {
        fmt::print("\nSkipped: it needs {} in the folder given by --datasets.\n", name);
        return std::nullopt;
    }
    return importData(settings.datasets / name, {}).data;
}

void parserLosses(const Settings& settings) {
    const auto data = trainingFile(settings, "wo_wtb-ud-train.conllu.gz");
    if (!data) {
        return;
    }
    std::vector<std::vector<std::string>> rows{
        {"Trainer", "Loss", "A third of the first step", "As it is", "Three times"}};
    for (const char* trainer : {"max-all", "max-random"}) {
        for (const char* loss : {"product", "additive", "product-without-h"}) {
            auto& row = rows.emplace_back(std::vector<std::string>{trainer, loss});
            for (const double factor : {1.0 / 3, 1.0, 3.0}) {
                row.push_back(validate({.structure = "parse", .trainer = trainer, .loss = loss},
                                       *data, factor));
            }
        }
    }
    printTable(rows);
}

void parserOptions(const Settings& settings) {
    const auto data = trainingFile(settings, "wo_wtb-ud-train.conllu.gz");
    if (!data) {
        return;
    }
    std::vector<std::vector<std::string>> rows{{"Trainer", "Change", "Attachment"}};
    for (const char* trainer : {"max-all", "max-random"}) {
        const RunSpec base = resolve({.structure = "parse", .trainer = trainer}, *data->train);
        const auto tryWith = [&](const char* change, const auto& make) {
            RunSpec spec = base;
            make(spec);
            rows.push_back({trainer, change, validate(spec, *data)});
        };
        tryWith("none", [](RunSpec& /*spec*/) {});
        tryWith("a tenth of lambda", [](RunSpec& spec) { *spec.lambda /= 10; });
        tryWith("ten times lambda", [](RunSpec& spec) { *spec.lambda *= 10; });
        tryWith("half the passes", [](RunSpec& spec) { *spec.passes /= 2; });
        tryWith("twice the passes", [](RunSpec& spec) { *spec.passes *= 2; });
        if (base.decoder == "approximate") {
            tryWith("2 proposals", [](RunSpec& spec) { spec.proposals = "2"; });
            tryWith("32 proposals", [](RunSpec& spec) { spec.proposals = "32"; });
        }
    }
    printTable(rows);
}

void labellingOptions(const Settings& settings) {
    std::vector<std::vector<std::string>> rows{{"Max-random on", "Additive", "Product",
                                                "Product without H", "Additive, 2 proposals",
                                                "Additive, 32 proposals"}};
    for (const std::string name : {"emotions", "scene", "yeast"}) {
        const auto data = trainingFile(settings, name + "-train.arff.gz");
        if (!data) {
            return;
        }
        auto& row = rows.emplace_back(std::vector{name});
        for (const auto& [loss, proposals] : {std::pair("additive", "8"),
                                              {"product", "8"},
                                              {"product-without-h", "8"},
                                              {"additive", "2"},
                                              {"additive", "32"}}) {
            row.push_back(
                validate({.trainer = "max-random", .loss = loss, .proposals = proposals}, *data));
        }
    }
    printTable(rows);
}

const bool outputDefaultsRegistered = registerSuite("parser-losses", parserLosses) &&
                                      registerSuite("parser-options", parserOptions) &&
                                      registerSuite("labelling-options", labellingOptions);

} // namespace
} // namespace tightrope::bench
