#include <tightrope/experiment/sweep/experiment.h>

#include <tightrope/core/error.h>
#include <tightrope/core/words.h>
#include <tightrope/experiment/project/project_data.h>
#include <tightrope/experiment/run/resolve.h>
#include <tightrope/experiment/run/run_options.h>
#include <tightrope/experiment/sweep/run_history.h>
#include <tightrope/experiment/tuning/tuning.h>

#include <fmt/format.h>

#include <algorithm>

namespace tightrope {
namespace {

constexpr int mostPlannedRuns = 10'000;

bool isSweepable(std::string_view name) {
    return name != "seed" && name != "fold" && name != "folds" && name != "partition" &&
           name != "shuffle-labels";
}

void checkSweep(const SweptOption& sweep) {
    if (!isSweepable(sweep.name)) {
        throw Error(fmt::format("{} cannot be swept: an experiment has settings of its own for "
                                "seeds, folds and the shuffled control",
                                sweep.name));
    }
    if (sweep.values.empty()) {
        throw Error(fmt::format("the sweep of {} has no values", sweep.name));
    }
    checkValues(sweep);
}

void checkExperiment(const ExperimentSpec& spec) {
    if (spec.seeds < 1 || spec.folds < 0 || spec.folds == 1) {
        throw Error("an experiment needs at least one seed, and either no folds or at least two");
    }
    if (spec.repeats < 1 || (spec.repeats > 1 && spec.folds == 0)) {
        throw Error("repeats must be at least 1, and more than one needs folds to repeat");
    }
    double runs =
        1.0 * spec.seeds * spec.repeats * std::max(spec.folds, 1) * (spec.shuffledControl ? 2 : 1);
    for (const SweptOption& sweep : spec.sweeps) {
        checkSweep(sweep);
        if (std::ranges::count(spec.sweeps, sweep.name, &SweptOption::name) > 1) {
            throw Error(fmt::format("{} is swept twice", sweep.name));
        }
        runs *= static_cast<double>(sweep.values.size());
    }
    if (runs > mostPlannedRuns) {
        throw Error(fmt::format("the experiment has {:.0f} runs, over the limit of {}", runs,
                                mostPlannedRuns));
    }
}

/// The first stage of the experiment that had more than `index` seeds (0), repeats (1), or values
/// of a sweep (from 2). An option that was not swept yet had one value.
int stageOf(const ExperimentSpec& spec, std::size_t dimension, std::ptrdiff_t index) {
    const auto had = [&](const std::vector<int>& sizes) {
        return index < (dimension < sizes.size() ? sizes[dimension] : 1);
    };
    return static_cast<int>(std::ranges::find_if(spec.earlierSizes, had) -
                            spec.earlierSizes.begin());
}

std::vector<PlannedRun> planSettings(const ExperimentSpec& spec) {
    std::vector<PlannedRun> settings{{spec.base, {}, spec.base.shuffleLabels}};
    for (const SweptOption& sweep : spec.sweeps) {
        std::vector<PlannedRun> wider;
        for (const PlannedRun& setting : settings) {
            for (const std::string& value : sweep.values) {
                PlannedRun& run = wider.emplace_back(setting);
                findRunOption(sweep.name).set(run.spec, value);
                run.stage = std::max(
                    run.stage, stageOf(spec, 2 + run.values.size(), &value - sweep.values.data()));
                run.values.push_back(value);
            }
        }
        settings = std::move(wider);
    }
    for (std::size_t index = 0, count = settings.size(); spec.shuffledControl && index < count;
         ++index) {
        PlannedRun control = settings[index];
        control.control = control.spec.shuffleLabels = true;
        settings.push_back(std::move(control));
    }
    return settings;
}

void checkRun(const ExperimentSpec& spec, const RunSpec& run, const Dataset& data) {
    resolve(run, data);
    if (isTuned(run)) {
        for (const SweptOption& sweep : spec.sweeps) {
            if (isTuned(run, sweep.name)) {
                throw Error(fmt::format("{} cannot be both swept and tuned", sweep.name));
            }
        }
        planTuning(run, data);
    }
}

std::string nameOfPlannedRun(const ExperimentSpec& spec, const PlannedRun& run) {
    std::string name;
    for (std::size_t index = 0; index < run.values.size(); ++index) {
        name += fmt::format("{} {}, ", spec.sweeps[index].name, run.values[index]);
    }
    name += fmt::format("seed {}", run.spec.seed);
    name += run.spec.partition > 0 ? fmt::format(", partition {}", run.spec.partition) : "";
    name += spec.folds > 1 ? fmt::format(", fold {}", run.spec.fold) : "";
    return name + (run.control ? ", shuffled" : "");
}

std::string nameOfExperiment(const ExperimentSpec& spec) {
    std::string name;
    for (const SweptOption& sweep : spec.sweeps) {
        name += (name.empty() ? "Sweep of " : " and ") + sweep.name;
    }
    return !name.empty() ? name : spec.folds > 1 ? "Cross-validation" : "Repeated runs";
}

} // namespace

std::vector<const RunOption*> sweepableOptions() {
    std::vector<const RunOption*> options;
    for (const RunOption& option : runOptions()) {
        if (isSweepable(option.name)) {
            options.push_back(&option);
        }
    }
    return options;
}

std::vector<std::string> splitValues(std::string_view values) {
    std::vector<std::string> words;
    for (const std::string_view piece : split(values, ',')) {
        for (const std::string_view word : split(piece, ' ')) {
            words.emplace_back(word);
        }
    }
    return words;
}

void checkValues(const SweptOption& swept) {
    const RunOption& option = findRunOption(swept.name);
    std::set<std::string> seen;
    for (const std::string& value : swept.values) {
        RunSpec trial;
        option.set(trial, value);
        if (!seen.insert(option.get(trial)).second) {
            throw Error(fmt::format("{} has the value {} twice", swept.name, value));
        }
    }
}

SweptOption parseSweep(std::string_view name, std::string_view values) {
    SweptOption sweep{std::string(name), splitValues(values)};
    for (std::string& value : sweep.values) {
        value = typedValue(findRunOption(name), value);
    }
    checkSweep(sweep);
    return sweep;
}

std::vector<PlannedRun> planRuns(const ExperimentSpec& spec) {
    checkExperiment(spec);
    const std::vector<PlannedRun> settings = planSettings(spec);
    std::vector<PlannedRun> runs;
    for (int seed = 0; seed < spec.seeds; ++seed) {
        for (int fold = 0; fold < spec.repeats * std::max(spec.folds, 1); ++fold) {
            for (const PlannedRun& setting : settings) {
                PlannedRun& run = runs.emplace_back(setting);
                run.spec.seed += seed;
                run.stage = std::max(run.stage, stageOf(spec, 0, seed));
                if (spec.folds > 1) {
                    run.spec.folds = spec.folds;
                    run.spec.fold = fold % spec.folds;
                    run.spec.partition += fold / spec.folds;
                    run.stage = std::max(run.stage, stageOf(spec, 1, fold / spec.folds));
                }
            }
        }
    }
    std::ranges::stable_sort(runs, {}, &PlannedRun::stage);
    return runs;
}

int checkPlan(const ExperimentSpec& spec, const Dataset& data, const RunControl& control) {
    const std::vector<PlannedRun> planned = planRuns(spec);
    for (const PlannedRun& run : planned) {
        // Seeds and folds do not change what suits the data.
        if (run.spec.seed == spec.base.seed && (spec.folds < 2 || run.spec.fold == 0) &&
            !control.shouldStop()) {
            checkRun(spec, run.spec, data);
        }
    }
    return static_cast<int>(planned.size());
}

ItemId addExperiment(Project& project, ItemId dataset, const ExperimentSpec& spec, std::string name,
                     const RunRecord& history) {
    if (project.dataset(dataset) == nullptr) {
        throw Error("an experiment needs one of the project's datasets");
    }
    const std::vector<PlannedRun> planned = planRuns(spec);
    const ItemId id = project.add(
        ProjectExperiment{.name = name.empty() ? nameOfExperiment(spec) : std::move(name),
                          .dataset = dataset,
                          .spec = spec});
    for (std::size_t place = 0; place < planned.size(); ++place) {
        addPlannedRun(project, id, planned, place, history);
    }
    return id;
}

void addPlannedRun(Project& project, ItemId experiment, const std::vector<PlannedRun>& planned,
                   std::size_t place, const RunRecord& history) {
    const ProjectExperiment& owner = requireExperiment(project, experiment);
    RunRecord record{.spec = planned[place].spec, .blobs = history.blobs};
    if (planned.size() > 1) {
        record.facts[FigureId::RunsCompared] = static_cast<double>(planned.size());
    }
    project.add(ProjectRun{.name = nameOfPlannedRun(owner.spec, planned[place]),
                           .dataset = owner.dataset,
                           .experiment = experiment,
                           .position = static_cast<int>(place),
                           .record = std::make_shared<const RunRecord>(std::move(record))});
}

const ProjectExperiment& requireExperiment(const Project& project, ItemId experiment) {
    if (project.experiment(experiment) == nullptr) {
        throw Error("the project has no such experiment");
    }
    return *project.experiment(experiment);
}

ItemId findOrAddExperiment(Project& project, const ImportedData& imported,
                           const ExperimentSpec& spec, const RunControl& control) {
    checkPlan(spec, *imported.data.train);
    if (spec.base.shuffleLabels && spec.shuffledControl) {
        throw Error("every run has shuffled labels already, so a shuffled control adds nothing");
    }
    // An experiment from before costs and constraints has neither. A command that leaves them to
    // the data still means it, if that comes to the same or the data is as older readers gave it.
    const RunSpec first = resolve(planRuns(spec).front().spec, *imported.data.train);
    const bool comesToTheSame = first.costs == "uniform" && first.constraints == "none";
    ExperimentSpec plain = spec;
    if (spec.base.costs == "auto" && spec.base.constraints == "auto") {
        plain.base.costs = "uniform";
        plain.base.constraints = "none";
    }
    for (const ItemId reading : relinkReadings(project, imported.entry)) {
        const bool meansPlain =
            comesToTheSame || !sameData(*project.dataset(reading), imported.entry);
        for (const ProjectExperiment& known : project.experiments) {
            ExperimentSpec whole = known.spec;
            whole.earlierSizes = spec.earlierSizes;
            if (known.dataset == reading && (whole == spec || (meansPlain && whole == plain))) {
                return known.id;
            }
        }
    }
    const ItemId dataset = addOrRelink(project, imported.entry);
    const RunRecord history =
        withHistory(project, {.spec = planRuns(spec).front().spec}, imported.data, control);
    return addExperiment(project, dataset, spec, {}, history);
}

std::vector<ItemId> unfinishedRuns(const Project& project, ItemId experiment) {
    std::vector<ItemId> ids;
    for (const ProjectRun& run : project.runs) {
        if (!run.record->finished() && (experiment == 0 || run.experiment == experiment)) {
            ids.push_back(run.id);
        }
    }
    return ids;
}

} // namespace tightrope
