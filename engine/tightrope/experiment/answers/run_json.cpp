#include <tightrope/experiment/answers/run_json.h>

#include <tightrope/experiment/guarantees/advice.h>
#include <tightrope/io/answers/bound_json.h>

namespace tightrope {

Json certificateJson(const Certificate& found, const RunRecord& record) {
    const bool distances = found.hasDistances();
    Json object{
        {"examples", found.examples},
        {"status", found.unsolved > 0 ? "stopped" : "completed"},
        {"unsolved", found.unsolved},
        {"unread", found.unread},
        {"integral_share", distances ? Json(found.integralShare) : Json()},
        {"distance_bounds", distances ? Json{found.distanceLower, found.distanceUpper} : Json()},
        {"tight_by_structure", tightByStructure(record).has_value()}};
    for (const BoundReport& report : found.bounds()) {
        object["bounds"][report.name] = boundJson(report);
    }
    object["curve"] = {
        {"examples", std::vector<int>(found.curve.examples.begin(), found.curve.examples.end())},
        {"anytime", found.curve.bounds}};
    return object;
}

Json tuningJson(const Tuning& tuning) {
    Json object{{"figure", tuning.figure.empty() ? Json() : Json(tuning.figure)},
                {"folds", tuning.request.tuneFolds},
                {"finished", tuning.finished},
                {"settings", tuning.trials.size()},
                {"best", nullptr},
                {"score", nullptr},
                {"trials", Json::array()}};
    const std::optional<int> best = tuning.finished ? tuning.best() : std::nullopt;
    for (int index = 0; index < std::ssize(tuning.trials); ++index) {
        const TuningTrial& trial = tuning.trials[index];
        Json options = Json::object();
        for (std::size_t at = 0; at < tuning.options.size(); ++at) {
            options[tuning.options[at]] = trial.values[at];
        }
        if (index == best) {
            object["best"] = options;
            object["score"] = orNull(trial.mean());
        }
        if (trial.mean()) {
            object["trials"].push_back({{"options", options},
                                        {"score", orNull(trial.mean())},
                                        {"deviation", orNull(trial.deviation())},
                                        {"scores", trial.scores}});
        }
    }
    return object;
}

} // namespace tightrope
