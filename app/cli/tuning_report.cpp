#include "app/cli/tuning_report.h"

namespace tightrope::cli {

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

void printTextTable(const TextTable& table) {
    Rows rows{{table.caption}};
    if (!table.rows.empty()) {
        rows.push_back(table.headings);
    }
    rows.insert(rows.end(), table.rows.begin(), table.rows.end());
    for (const std::string& note : table.notes) {
        rows.push_back({note});
    }
    rows.emplace_back();
    printTable(rows);
}

} // namespace tightrope::cli
