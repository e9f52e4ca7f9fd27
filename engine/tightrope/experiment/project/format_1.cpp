#include <tightrope/experiment/project/format_1.h>

#include <tightrope/core/cbor.h>
#include <tightrope/experiment/project/arrays.h>
#include <tightrope/experiment/run/released_runs.h>
#include <tightrope/experiment/sweep/experiment.h>
#include <tightrope/io/text/json_text.h>

#include <ranges>

namespace tightrope {
namespace {

constexpr std::string_view jsonSuffix = ".json";
const std::string oldFeatureMapPart = "state/encoding";
const std::string featureMapPart = std::string("state/") + blob::featureMap;

/// Format 1 stored U+FFFD for each byte of a path that was not UTF-8. Where just one file has a
/// name that would be stored so, that is the one; its digest is still checked before it is used.
std::string recoveredPath(const std::string& stored, const std::filesystem::path& folder) {
    std::filesystem::path recovered;
    for (const std::filesystem::path& piece : std::filesystem::path(stored)) {
        std::vector<std::filesystem::path> matches;
        if (piece.native().find("\ufffd") != std::string::npos) {
            std::error_code absent;
            for (const auto& entry :
                 std::filesystem::directory_iterator(folder / recovered, absent)) {
                if (jsonText(entry.path().filename().native()) == jsonText(piece.native())) {
                    matches.push_back(entry.path().filename());
                }
            }
        }
        recovered /= matches.size() == 1 ? matches.front() : piece;
    }
    return recovered.string();
}

/// The default lambda of tables was another then. Runs that had not started take that of a like run
/// that had, so that one experiment does not mix the two defaults.
void keepDefaultLambda(Project& project, ItemId experiment, const std::vector<PlannedRun>& plan) {
    const auto whatDecides = [&](const ProjectRun& run) {
        const RunSpec& planned = plan[run.position].spec;
        return std::tuple(planned.scale, planned.examples, planned.trainer);
    };
    auto runs = project.runs | std::views::filter([&](const ProjectRun& run) {
                    return run.experiment == experiment && run.position < std::ssize(plan) &&
                           !plan[run.position].spec.lambda;
                });
    std::map<decltype(whatDecides(ProjectRun())), double> taken;
    for (const ProjectRun& run : runs) {
        if (run.record->spec.lambda) {
            taken.emplace(whatDecides(run), *run.record->spec.lambda);
        }
    }
    for (ProjectRun& run : runs) {
        if (!run.record->spec.lambda && taken.contains(whatDecides(run))) {
            RunRecord record = *run.record;
            record.spec.lambda = taken.at(whatDecides(run));
            run.record = std::make_shared<const RunRecord>(std::move(record));
        }
    }
}

/// A field that format 1 lacks takes its struct's default, unless it is given a value here.
void upgradeProject(Project& project) {
    std::map<ItemId, int> plannedRuns{{0, 1}};
    for (const ProjectExperiment& experiment : project.experiments) {
        const std::vector<PlannedRun> plan = planRuns(experiment.spec);
        plannedRuns[experiment.id] = static_cast<int>(plan.size());
        keepDefaultLambda(project, experiment.id, plan);
    }
    for (ProjectRun& run : project.runs) {
        RunRecord record = *run.record;
        upgradeReleasedRun(record, plannedRuns[run.experiment]);
        run.record = std::make_shared<const RunRecord>(std::move(record));
    }
}

/// Format 1 kept a checkpoint's state among its figures.
nlohmann::json checkpointFrom(nlohmann::json figures) {
    if (figures.contains("test.measured")) { // It left this figure out when it was 0.
        figures.emplace("test.seen_share", 0.0);
    }
    return {{"measured", figures.contains("weight_norm")},
            {"provisional", figures.contains("provisional")},
            {"interrupted", figures.contains("interrupted")},
            {"figures", figures}};
}

class Format1Parts {
public:
    explicit Format1Parts(PartSource stored) : stored_(std::move(stored)) {}

    std::string operator()(const PartKey& key) const {
        const auto& [item, name] = key;
        if (name == "graph") {
            const nlohmann::json names = description(item, "names");
            return toCbor({{"variable_names", names.at("variables")},
                           {"state_names", names.at("states")},
                           {"factor_names", names.at("factors")},
                           {"ruled_out", description(item, "evidence")}});
        }
        if (name.starts_with("state/")) {
            return state({item, name == featureMapPart ? oldFeatureMapPart : name});
        }
        if (name.starts_with("figures/")) {
            return toCbor(checkpointFrom(description(item, name)));
        }
        if (name == "scores" || name == "positions" || name.starts_with("weights/")) {
            return encodeNumbers(decodeFormat1Numbers(stored_.read(key)));
        }
        if (stored_.keys.contains(key)) {
            return stored_.read(key);
        }
        nlohmann::json fields = description(item, name);
        for (const char* file : {"train", "test"}) {
            if (name == "dataset" && fields.at(file).is_object()) {
                fields[file]["path"] = recoveredPath(fields[file].at("path"), stored_.folder);
            }
        }
        return toCbor(std::move(fields));
    }

private:
    nlohmann::json description(ItemId item, std::string name) const {
        return parseJson(stored_.read({item, name.append(jsonSuffix)}));
    }

    std::string state(const PartKey& key) const {
        std::string bytes = stored_.read(key);
        const std::string map = stored_.read({key.first, oldFeatureMapPart});
        const std::string trainer = description(key.first, "record").at("options").at("trainer");
        try {
            return migrateFormat1State(key.second, bytes, trainer, map);
        } catch (const Error&) {
            return bytes; // Unsound state is refused when it is used, and the rest still opens.
        }
    }

    PartSource stored_;
};

} // namespace

PartSource migrateFormat1(const PartSource& stored) {
    PartSource parts{.file = stored.file,
                     .folder = stored.folder,
                     .read = Format1Parts(stored),
                     .upgrade = upgradeProject};
    for (auto [item, name] : stored.keys) {
        name.resize(name.size() - (name.ends_with(jsonSuffix) ? jsonSuffix.size() : 0));
        name = name == oldFeatureMapPart ? featureMapPart : name;
        parts.keys.emplace(item, name == "names" || name == "evidence" ? "graph" : name);
    }
    return parts;
}

} // namespace tightrope
