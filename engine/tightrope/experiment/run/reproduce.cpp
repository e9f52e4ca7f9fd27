#include <tightrope/experiment/run/reproduce.h>

#include <tightrope/bounds/bounds.h>
#include <tightrope/bounds/gibbs.h>
#include <tightrope/core/catalogue.h>
#include <tightrope/core/parallel.h>
#include <tightrope/core/stopwatch.h>
#include <tightrope/experiment/run/prepared_run.h>
#include <tightrope/learning/output_measuring.h>
#include <tightrope/structured/outputs/proposals.h>
#include <tightrope/structured/recipe.h>
#include <tightrope/structured/synthetic.h>

#include <array>
#include <mutex>

namespace tightrope {
namespace {

constexpr std::array<const char*, 3> tableMethods{"all", "random", "random/all"};
constexpr std::array tableColumns{&TableRow::trainDistortion, &TableRow::testDistortion,
                                  &TableRow::distance,        &TableRow::angle,
                                  &TableRow::trainSeconds,    &TableRow::testSeconds};

/// A value and its interval for the first four columns; 0 where the slides leave the cell empty.
using PublishedRow = std::array<std::array<double, 2>, 4>;

struct PublishedSpace {
    std::string_view name;
    std::array<PublishedRow, 3> rows;
    double timeRatio;
};

constexpr std::array<PublishedSpace, 3> publishedTable{{
    {"trees",
     {{{{{0.52, 0.011}, {0.61, 0.018}, {0.56, 0.004}, {74, 0.3}}},
       {{{0.38, 0.021}, {0.56, 0.019}, {0.51, 0.005}, {49, 0.6}}},
       {{{}, {0.56, 0.019}}}}},
     0.104},
    {"dags",
     {{{{{0.41, 0.012}, {0.45, 0.015}, {0.60, 0.020}, {61, 1.0}}},
       {{{0.30, 0.013}, {0.39, 0.016}, {0.40, 0.008}, {37, 1.0}}},
       {{{}, {0.39, 0.016}}}}},
     0.386},
    {"sets",
     {{{{{0.42, 0.014}, {0.45, 0.018}, {0.58, 0.011}, {65, 0.6}}},
       {{{0.21, 0.012}, {0.30, 0.019}, {0.44, 0.008}, {30, 0.8}}},
       {{{}, {0.29, 0.021}}}}},
     0.272},
}};

/// One repetition's value for each method and column.
using Repetition = std::array<std::array<double, tableColumns.size()>, tableMethods.size()>;

double meanDistortion(const OutputSet& outputs, Weights weights, const OutputMethod& method) {
    double sum = 0;
    for (int example = 0; example < outputs.size(); ++example) {
        const auto space = outputs.space(example, weights, 1);
        sum += space->distortion(decode(*space, method, example));
    }
    return sum / outputs.size();
}

std::optional<Repetition> repeatOnce(std::string_view space, std::uint64_t seed, bool withoutH,
                                     const RunControl& control) {
    const RunData data = generateData(space, {.seed = seed}, {.threads = 1});
    Repetition values{};
    for (const bool random : {false, true}) {
        const PreparedRun run({.spec = {.trainer = random ? "max-random" : "max-all",
                                        .loss = withoutH ? "product-without-h" : "product",
                                        .seed = seed}},
                              data);
        const Stopwatch training;
        const std::unique_ptr<Trainer> trainer = run.makeTrainer();
        while (trainer->passes() < run.settings.passes) {
            if (control.shouldStop()) {
                return std::nullopt;
            }
            trainer->step(control);
        }
        const double trainSeconds = training.seconds();
        const std::vector<double> weights = trainer->weights();
        const std::vector<double>& truth = data.train->recipe->trueWeights;
        OutputMethod method = outputMethodOf(run.settings, run.facts, 0);
        for (int row = random ? 1 : 0; row <= (random ? 2 : 0); ++row) {
            method.decodesExactly = row != 1;
            const Stopwatch testing;
            const double testDistortion = meanDistortion(run.outputs(Split::Test), weights, method);
            const double testSeconds = testing.seconds();
            values[row] = {meanDistortion(run.outputs(Split::Train), weights, method),
                           testDistortion,
                           weightDistance(weights, truth),
                           weightAngle(weights, truth).value_or(90),
                           trainSeconds,
                           testSeconds};
        }
    }
    return values;
}

TableRow summariseRow(const PublishedSpace& space, std::size_t method, bool comparable,
                      const std::vector<std::optional<Repetition>>& repetitions) {
    TableRow row{.space = std::string(space.name),
                 .method = tableMethods[method],
                 .publishedTimeRatio = method == 0 ? 1 : space.timeRatio};
    for (std::size_t column = 0; column < tableColumns.size(); ++column) {
        std::vector<double> trials;
        for (const std::optional<Repetition>& repetition : repetitions) {
            if (repetition) {
                trials.push_back((*repetition)[method][column]);
            }
        }
        row.repetitions = static_cast<int>(trials.size());
        TableCell& cell = row.*tableColumns[column];
        if (!trials.empty()) {
            const Estimate estimate = estimateMean(trials);
            cell = {estimate.mean, estimate.interval};
        }
        const PublishedRow& published = space.rows[method];
        if (comparable && column < published.size() && published[column][0] > 0) {
            cell.published = published[column][0];
            cell.publishedInterval = published[column][1];
        }
    }
    return row;
}

/// The mean over enough calls to time.
double secondsPerCall(const std::function<void(int)>& call, const RunControl& control) {
    constexpr double enoughSeconds = 0.05;
    const Stopwatch stopwatch;
    int calls = 0;
    do {
        call(calls++);
    } while (stopwatch.seconds() < enoughSeconds && !control.shouldStop());
    return stopwatch.seconds() / calls;
}

} // namespace

std::vector<TableRow> reproduceRandomOutputs(const ReproduceOptions& options,
                                             const RunControl& control,
                                             const TableObserver& observer) {
    if (options.repetitions < 1 || options.repetitions > 100'000) {
        throw Error("repetitions must be from 1 to 100000");
    }
    std::vector<const PublishedSpace*> spaces;
    spaces.reserve(options.spaces.size());
    for (const std::string& name : options.spaces) {
        spaces.push_back(
            &entryNamed(std::span<const PublishedSpace>(publishedTable), name, "space"));
    }
    std::vector results(spaces.size(), std::vector<std::optional<Repetition>>(options.repetitions));
    const auto table = [&] {
        std::vector<TableRow> rows;
        for (std::size_t space = 0; space < spaces.size(); ++space) {
            for (std::size_t method = 0; method < tableMethods.size(); ++method) {
                rows.push_back(
                    summariseRow(*spaces[space], method, !options.withoutH, results[space]));
            }
        }
        return rows;
    };
    std::mutex mutex;
    const auto count = static_cast<int>(spaces.size());
    parallelFor(count * options.repetitions, control.threadCount(), [&](int job, int /*worker*/) {
        if (control.shouldStop()) {
            return;
        }
        const std::optional<Repetition> found =
            repeatOnce(spaces[job % count]->name, Random(options.seed, job / count).bits(),
                       options.withoutH, control.nested());
        const std::scoped_lock lock(mutex);
        results[job % count][job / count] = found;
        if (found && observer) {
            observer(table());
        }
    });
    return table();
}

std::vector<ScalingPoint> measureTreeScaling(const std::vector<int>& nodes,
                                             const RunControl& control) {
    std::vector<ScalingPoint> points;
    for (const int size : nodes) {
        const RunData data =
            generateData("trees:" + std::to_string(size), {.examples = 1}, {.threads = 1});
        const auto outputs = makePairSet(*data.train);
        const std::vector<double> weights =
            perturbed(data.train->recipe->trueWeights, 1, Noise::Normal, 0, 0);
        ScalingPoint point{size, outputs->logCount(0),
                           static_cast<int>(proposalsNeeded(100, outputs->beta()))};
        point.maxRandomSeconds = secondsPerCall(
            [&](int call) {
                Random random(call);
                const auto space = outputs->space(0, weights, 1);
                worstProposal(*space, outputs->truth(0),
                              drawProposals(*space, point.proposals, random, control), {});
            },
            control);
        if (!outputs->whyNoMaxAll({})) {
            point.maxAllSeconds = secondsPerCall(
                [&](int /*call*/) { outputs->space(0, weights, 1)->mostViolating({}, control); },
                control);
        }
        if (control.shouldStop()) {
            break;
        }
        points.push_back(point);
    }
    return points;
}

} // namespace tightrope
