#include <tightrope/experiment/project/finding_runs.h>

#include <tightrope/core/error.h>
#include <tightrope/experiment/run/run_options.h>

#include <fmt/format.h>

#include <algorithm>

namespace tightrope {

std::vector<const ProjectRun*> trainedRuns(const Project& project) {
    std::vector<const ProjectRun*> trained;
    for (const ProjectRun& run : project.runs) {
        if (!run.record->checkpoints.empty()) {
            trained.push_back(&run);
        }
    }
    return trained;
}

const ProjectRun& findTrainedRun(const Project& project,
                                 const std::optional<std::string>& nameOrId) {
    const ProjectRun* chosen = nullptr;
    std::vector<std::string> known;
    for (const ProjectRun* run : trainedRuns(project)) {
        known.push_back(fmt::format("{} '{}'", run->id, run->name));
        if (!nameOrId || run->name == nameOrId || std::to_string(run->id) == nameOrId) {
            chosen = run;
        }
    }
    if (chosen == nullptr) {
        throw Error(known.empty()
                        ? "the project has no trained run"
                        : fmt::format("the project has no trained run '{}'; choose from {}",
                                      *nameOrId, fmt::join(known, ", ")));
    }
    return *chosen;
}

const ProjectExperiment& findExperiment(const Project& project,
                                        const std::optional<std::string>& nameOrId) {
    const ProjectExperiment* chosen = nullptr;
    std::vector<std::string> known;
    for (const ProjectExperiment& experiment : project.experiments) {
        known.push_back(fmt::format("{} '{}'", experiment.id, experiment.name));
        if (!nameOrId || experiment.name == nameOrId || std::to_string(experiment.id) == nameOrId) {
            chosen = &experiment;
        }
    }
    if (chosen == nullptr) {
        throw Error(known.empty()
                        ? "the project has no experiment"
                        : fmt::format("the project has no experiment '{}'; choose from {}",
                                      *nameOrId, fmt::join(known, ", ")));
    }
    return *chosen;
}

ItemId findRunToResume(const Project& project, ItemId dataset, const RunSpec& resolved,
                       const std::vector<std::string>& given) {
    ItemId same = 0;
    ItemId alike = 0;
    for (const ProjectRun& run : project.runs) {
        const auto agrees = [&](const std::string& name) {
            const RunOption& option = findRunOption(name);
            return option.get(run.record->spec) == option.get(resolved);
        };
        if (run.dataset == dataset && std::ranges::all_of(given, agrees)) {
            (run.record->spec == resolved ? same : alike) = run.id;
        }
    }
    return same != 0 ? same : alike;
}

} // namespace tightrope
