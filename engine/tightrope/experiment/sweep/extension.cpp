#include <tightrope/experiment/sweep/extension.h>

#include <tightrope/core/error.h>
#include <tightrope/experiment/project/project_data.h>
#include <tightrope/experiment/sweep/run_history.h>

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace tightrope {
namespace {

/// As a run stores it, so that 0.10 is 0.1.
std::string storedValue(const RunOption& option, const std::string& value) {
    RunSpec spec;
    option.set(spec, value);
    return option.get(spec);
}

void addValues(ExperimentSpec& spec, const SweptOption& more) {
    const RunOption& option = findRunOption(more.name);
    auto sweep = std::ranges::find(spec.sweeps, more.name, &SweptOption::name);
    if (sweep == spec.sweeps.end()) {
        sweep = spec.sweeps.insert(sweep, {more.name, {option.get(spec.base)}});
    }
    std::set<std::string> known;
    for (const std::string& value : sweep->values) {
        known.insert(storedValue(option, value));
    }
    for (const std::string& value : more.values) {
        if (known.insert(storedValue(option, value)).second) {
            sweep->values.push_back(value);
        }
    }
}

void shareDelta(Project& project, ItemId experiment, std::size_t planned) {
    for (ProjectRun& run : project.runs) {
        if (run.experiment == experiment) {
            auto record = std::make_shared<RunRecord>(*run.record);
            double& compared = record->facts[FigureId::RunsCompared];
            compared = std::max(compared, static_cast<double>(planned));
            run.record = std::move(record);
        }
    }
}

} // namespace

ExperimentSpec extended(ExperimentSpec spec, const std::vector<SweptOption>& more, int seeds,
                        int repeats) {
    if (seeds < spec.seeds || repeats < spec.repeats) {
        throw Error(
            fmt::format("the experiment has {} {} already, and extending it takes none away",
                        seeds < spec.seeds ? spec.seeds : spec.repeats,
                        seeds < spec.seeds ? "seeds" : "repeats"));
    }
    const ExperimentSpec before = spec;
    std::vector<int>& sizes = spec.earlierSizes.emplace_back(std::vector{spec.seeds, spec.repeats});
    for (const SweptOption& sweep : spec.sweeps) {
        sizes.push_back(static_cast<int>(sweep.values.size()));
    }
    spec.seeds = seeds;
    spec.repeats = repeats;
    for (const SweptOption& sweep : more) {
        addValues(spec, sweep);
    }
    return planRuns(spec).size() > planRuns(before).size() ? spec : before;
}

Extension planExtension(Project project, ItemId experiment, const ExperimentSpec& spec,
                        const RunControl& control) {
    const ProjectExperiment& known = requireExperiment(project, experiment);
    const ProjectDataset& dataset = *project.dataset(known.dataset);
    const std::vector<PlannedRun> planned = planRuns(spec);
    shareDelta(project, experiment, planned.size());
    Extension extension{spec, {}};
    // Generated data differs with the seed and the size, and a file does not.
    std::map<std::pair<std::uint64_t, std::optional<int>>, RunRecord> histories;
    for (std::size_t place = planRuns(known.spec).size(); place < planned.size(); ++place) {
        const RunSpec& run = planned[place].spec;
        const RunSpec& source = dataset.synthetic.empty() ? spec.base : run;
        const auto [history, isNew] = histories.try_emplace({source.seed, source.examples});
        if (isNew) {
            const RunData data = loadRunData(dataset, run, control);
            if (extension.added.empty()) {
                checkPlan(spec, *data.train, control);
            }
            history->second = withHistory(project, {.spec = run}, data, control);
        }
        extension.added.push_back({.spec = run, .blobs = history->second.blobs});
    }
    return extension;
}

void extendExperiment(Project& project, ItemId experiment, Extension extension) {
    const std::vector<PlannedRun> planned = planRuns(extension.spec);
    const std::size_t first = planRuns(requireExperiment(project, experiment).spec).size();
    if (first + extension.added.size() != planned.size()) {
        throw Error("the experiment has changed meanwhile, so it was not extended");
    }
    if (extension.added.empty()) {
        return;
    }
    project.experiment(experiment)->spec = std::move(extension.spec);
    shareDelta(project, experiment, planned.size());
    for (std::size_t place = first; place < planned.size(); ++place) {
        addPlannedRun(project, experiment, planned, place, extension.added[place - first]);
    }
}

ExperimentCopy planCopy(const Project& project, ItemId experiment, ExperimentSpec spec,
                        const RunControl& control) {
    const ProjectExperiment& source = requireExperiment(project, experiment);
    spec.earlierSizes.clear();
    const RunSpec first = planRuns(spec).front().spec;
    const RunData data = loadRunData(*project.dataset(source.dataset), first, control);
    checkPlan(spec, *data.train, control);
    std::string name = source.name + " (copy)";
    for (int copy = 2; std::ranges::count(project.experiments, name, &ProjectExperiment::name) > 0;
         ++copy) {
        name = fmt::format("{} (copy {})", source.name, copy);
    }
    return {std::move(spec), std::move(name), withHistory(project, {.spec = first}, data, control)};
}

} // namespace tightrope
