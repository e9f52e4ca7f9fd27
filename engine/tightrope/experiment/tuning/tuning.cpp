#include <tightrope/experiment/tuning/tuning.h>

#include <tightrope/core/error.h>
#include <tightrope/core/words.h>
#include <tightrope/experiment/run/run_options.h>
#include <tightrope/experiment/tuning/criteria.h>
#include <tightrope/structured/saved_state.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tightrope {
namespace {

void tuningFields(auto& tuning, const auto& field) {
    field("data_digest", tuning.dataDigest);
    field("options", tuning.options);
    field("figure", tuning.figure);
    field("path_length", tuning.pathLength);
    field("finished", tuning.finished);
}

void trialFields(auto& trial, const auto& field) {
    field("values", trial.values);
    field("scores", trial.scores);
    field("wanted", trial.wanted);
}

} // namespace

std::vector<double> TuningTrial::measured() const {
    std::vector<double> known = scores;
    std::erase_if(known, [](double score) { return std::isnan(score); });
    return known;
}

std::optional<double> TuningTrial::mean() const {
    const double sum = std::accumulate(scores.begin(), scores.end(), 0.0);
    return std::isnan(sum) ? std::nullopt : std::optional(sum / static_cast<double>(scores.size()));
}

std::optional<double> TuningTrial::deviation() const {
    const std::optional<double> centre = mean();
    if (!centre) {
        return std::nullopt;
    }
    double squares = 0;
    for (const double score : scores) {
        squares += std::pow(score - *centre, 2);
    }
    return std::sqrt(squares / static_cast<double>(scores.size() - 1));
}

std::optional<int> Tuning::best() const {
    std::optional<int> leader;
    for (int trial = 0; trial < std::ssize(trials); ++trial) {
        const std::optional<double> score = trials[trial].mean();
        if (score && (!leader || findCriterion(figure).prefers(*score, *trials[*leader].mean()))) {
            leader = trial;
        }
    }
    return leader;
}

RunSpec Tuning::specOf(int trial) const {
    RunSpec spec = request;
    for (std::size_t at = 0; at < options.size(); ++at) {
        findRunOption(options[at]).set(spec, trials[trial].values[at]);
    }
    return spec;
}

std::string Tuning::describe(int trial) const {
    std::string words;
    for (std::size_t at = 0; at < options.size(); ++at) {
        words += fmt::format("{}{} {}", at > 0 ? ", " : "", options[at], trials[trial].values[at]);
    }
    return words;
}

std::pair<int, int> Tuning::progress() const {
    int done = 0;
    int total = 0;
    for (const TuningTrial& trial : trials) {
        for (const double score : trial.scores) {
            done += std::isnan(score) ? 0 : 1;
            total += trial.wanted ? 1 : 0;
        }
    }
    return {done, total};
}

bool Tuning::bestIsAtAnEnd() const {
    const std::optional<int> leader = best();
    if (!leader || pathLength < 3) {
        return false;
    }
    // A tie with its neighbour shows that the figure has levelled off.
    const int place = *leader % pathLength;
    return place == pathLength - 1 ||
           (place == 0 && trials[*leader].mean() != trials[*leader + 1].mean());
}

bool hasBegun(const RunRecord& record) {
    return record.started() || record.findBlob(blob::tuning) != nullptr;
}

std::optional<Tuning> tuningOf(const RunRecord& record) {
    const std::string* bytes = record.findBlob(blob::tuning);
    if (bytes == nullptr) {
        return std::nullopt;
    }
    const StateReader state(*bytes);
    Tuning tuning;
    tuningFields(tuning, state);
    std::vector<std::vector<std::string>> request;
    state("request", request);
    for (const std::vector<std::string>& option : request) {
        StateReader::require(option.size() == 2);
        findRunOption(option[0]).set(tuning.request, option[1]);
    }
    int count = 0;
    state("trial_count", count);
    for (int index = 0; index < count; ++index) {
        TuningTrial& trial = tuning.trials.emplace_back();
        trialFields(trial, state.group("trials", index));
        StateReader::require(trial.values.size() == tuning.options.size() &&
                             std::ssize(trial.scores) == tuning.request.tuneFolds);
    }
    state.finish();
    StateReader::require(count > 0 && tuning.pathLength > 0 && count % tuning.pathLength == 0 &&
                         (tuning.best() || !tuning.finished));
    return tuning;
}

void storeTuning(RunRecord& record, const Tuning& tuning) {
    const StateWriter state;
    tuningFields(tuning, state);
    std::vector<std::vector<std::string>> request;
    for (const RunOption& option : runOptions()) {
        request.push_back({option.name, option.get(tuning.request)});
    }
    state("request", request);
    state("trial_count", static_cast<int>(tuning.trials.size()));
    for (std::size_t index = 0; index < tuning.trials.size(); ++index) {
        trialFields(tuning.trials[index], state.group("trials", index));
    }
    record.blobs[blob::tuning] = std::make_shared<const std::string>(state.takeBytes());
}

} // namespace tightrope
