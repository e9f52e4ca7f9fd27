#include <tightrope/experiment/sweep/shards.h>

#include <tightrope/core/error.h>
#include <tightrope/core/words.h>
#include <tightrope/experiment/project/project_data.h>
#include <tightrope/experiment/run/run_options.h>
#include <tightrope/experiment/sweep/shard.h>
#include <tightrope/experiment/tuning/tuning.h>

#include <fmt/format.h>

namespace tightrope {
namespace {

std::tuple<bool, double, int> advanceOf(const RunRecord& record) {
    const std::optional<Tuning> tuning = tuningOf(record);
    return {record.finished(),
            record.checkpoints.empty()
                ? -1
                : figure(record.checkpoints.back().figures, FigureId::Passes).value_or(0),
            tuning ? tuning->progress().first : 0};
}

/// Starting a run fills in the options that were left to the data or to tuning, and changes no
/// others.
bool sameRequest(const RunSpec& a, const RunSpec& b) {
    for (const RunOption& option : runOptions()) {
        const std::string first = option.get(a);
        const std::string second = option.get(b);
        if (first != second && first != "auto" && second != "auto" && !isTuned(a, option.name)) {
            return false;
        }
    }
    return true;
}

} // namespace

std::vector<ItemId> runsOfShard(const Project& project, std::string_view shard) {
    const Shard share = parseShard(shard);
    std::vector<ItemId> ids;
    for (std::int64_t place = 0; place < std::ssize(project.runs); ++place) {
        if (share.holds(place) && !project.runs[place].record->finished()) {
            ids.push_back(project.runs[place].id);
        }
    }
    return ids;
}

int mergeRuns(Project& project, const Project& part, const std::string& file) {
    std::vector<std::pair<ProjectRun*, const ProjectRun*>> further;
    bool related = part.runs.empty();
    for (const ProjectRun& theirs : part.runs) {
        ProjectRun* ours = project.run(theirs.id);
        if (ours == nullptr) {
            continue; // It was deleted while the shard ran.
        }
        related = true;
        if (!sameData(*project.dataset(ours->dataset), *part.dataset(theirs.dataset)) ||
            !sameRequest(ours->record->spec, theirs.record->spec)) {
            throw Error(
                file, 0,
                fmt::format("it is not a part of this project: the run {} has other data or "
                            "options",
                            inQuotes(theirs.name)));
        }
        if (!ours->record->finished() && advanceOf(*theirs.record) > advanceOf(*ours->record)) {
            further.emplace_back(ours, &theirs);
        }
    }
    if (!related) {
        throw Error(file, 0, "it is not a part of this project: they have no run in common");
    }
    for (const auto& [ours, theirs] : further) {
        // The experiment may have been extended while the shard ran.
        auto record = std::make_shared<RunRecord>(*theirs->record);
        if (const auto compared = figure(ours->record->facts, FigureId::RunsCompared)) {
            record->facts[FigureId::RunsCompared] = *compared;
        }
        ours->record = std::move(record);
    }
    return static_cast<int>(further.size());
}

void resumeShard(Project& project, const Project& earlier, const std::string& file) {
    if (earlier.lastId > project.lastId || (earlier.lastId > 0 && earlier.runs.empty())) {
        throw Error(file, 0, "it holds work that the project does not, which would be lost");
    }
    mergeRuns(project, earlier, file);
}

} // namespace tightrope
