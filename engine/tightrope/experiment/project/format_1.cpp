#include <tightrope/experiment/project/format_1.h>

#include <tightrope/experiment/run/released_runs.h>
#include <tightrope/experiment/sweep/experiment.h>
#include <tightrope/io/text/json_text.h>

namespace tightrope {
namespace {

/// Format 1 left `test.seen_share` out when it was 0.
void migrateFigures(nlohmann::json& figures) {
    if (figures.contains("test.measured")) {
        figures.emplace("test.seen_share", 0.0);
    }
}

/// A field that format 1 lacks takes its struct's default, unless it is given a value here.
void migrateDescription(const std::string& name, nlohmann::json& description) {
    if (name.starts_with("figures/")) {
        migrateFigures(description);
    }
}

} // namespace

void migrateFormat1(std::map<PartKey, std::string>& parts) {
    for (auto& [key, content] : parts) {
        if (key.second.ends_with(".json")) {
            nlohmann::json description = parseJson(content);
            migrateDescription(key.second, description);
            content = jsonText(description);
        }
    }
}

void migrateFormat1Runs(Project& project) {
    std::map<ItemId, int> plannedRuns{{0, 1}};
    for (const ProjectExperiment& experiment : project.experiments) {
        plannedRuns[experiment.id] = static_cast<int>(planRuns(experiment.spec).size());
    }
    for (ProjectRun& run : project.runs) {
        RunRecord record = *run.record;
        upgradeReleasedRun(record, plannedRuns[run.experiment]);
        run.record = std::make_shared<const RunRecord>(std::move(record));
    }
}

} // namespace tightrope
