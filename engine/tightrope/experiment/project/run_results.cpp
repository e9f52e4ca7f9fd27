#include <tightrope/experiment/project/run_results.h>

#include <tightrope/core/error.h>
#include <tightrope/structured/saved_state.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace tightrope {
namespace {

void originFields(auto& origin, const auto& field) {
    field("source", origin.data.source);
    field("seed", origin.data.seed);
    field("encoding", origin.data.options.encoding);
    field("word_column", origin.data.options.wordColumn);
    field("label_column", origin.data.options.labelColumn);
    field("labels", origin.data.labels, {"passed-over", "read-if-sound", "read"});
    field("plain_text", origin.data.isPlainText);
    field("digest", origin.digest);
    field("passes", origin.passes);
    field("warnings", origin.warnings);
}

void writeOrigin(const ResultOrigin& origin, const StateWriter& state) {
    originFields(origin, state);
    state("fresh_examples", origin.data.examples.value_or(0));
}

ResultOrigin readOrigin(const StateReader& state) {
    ResultOrigin origin;
    originFields(origin, state);
    int fresh = 0;
    state("fresh_examples", fresh);
    origin.data.examples = fresh > 0 ? std::optional(fresh) : std::nullopt;
    return origin;
}

/// A few long arrays are far smaller and quicker than a group of fields for each example.
struct PredictionColumns {
    std::vector<int> sizes;
    std::vector<int> answers; ///< The examples' labels or heads, one after another.
    bool areHeads = false;
    std::vector<double> lower; ///< NaN where there is none.
    std::vector<double> upper;
    std::vector<int> finished;
    std::vector<int> kinds; ///< Empty in results from before answers were named.
    int exact = -1;         ///< That of the request, if it has one.

    std::vector<int> scoreCounts;
    std::vector<double> margins;
    std::vector<double> marginals;
    std::vector<int> bestCounts;
    std::vector<double> bestScores;
    std::vector<int> bestLabels;

    std::vector<std::string> figureNames;
    std::vector<double> figureValues;
};

/// Removes and returns the first `count` values.
template <class Value>
std::vector<Value> takeValues(std::span<const Value>& values, int count) {
    StateReader::require(count >= 0 && count <= std::ssize(values));
    const std::span<const Value> taken = std::exchange(values, values.subspan(count)).first(count);
    return {taken.begin(), taken.end()};
}

void readDetails(const PredictionColumns& columns, std::vector<Prediction>& examples) {
    const std::size_t count = examples.size();
    StateReader::require(columns.kinds.size() == count && columns.scoreCounts.size() == count &&
                         columns.bestCounts.size() == count);
    std::span<const double> margins = columns.margins;
    std::span<const double> marginals = columns.marginals;
    std::span<const double> bestScores = columns.bestScores;
    std::span<const int> bestLabels = columns.bestLabels;
    for (std::size_t index = 0; index < count; ++index) {
        Prediction& prediction = examples[index];
        const int kind = columns.kinds[index];
        StateReader::require(kind >= 0 && kind <= static_cast<int>(AnswerKind::Approximate));
        prediction.kind = static_cast<AnswerKind>(kind);
        prediction.margins = takeValues(margins, columns.scoreCounts[index]);
        prediction.marginals = takeValues(marginals, columns.scoreCounts[index]);
        for (const double score : takeValues(bestScores, columns.bestCounts[index])) {
            prediction.best.push_back({score, takeValues(bestLabels, columns.sizes[index])});
        }
    }
}

void predictionFields(auto& saved, PredictionColumns& columns, const auto& field) {
    field("lines", saved.lines);
    field("label_of_state", saved.labelOfState);
    field("sizes", columns.sizes);
    field("answers", columns.answers);
    field("are_heads", columns.areHeads);
    field("distance_lower", columns.lower);
    field("distance_upper", columns.upper);
    field("finished", columns.finished);
    field("kinds", columns.kinds);
    field("asked_exact", columns.exact);
    field("asked_scores", saved.request.scores);
    field("asked_best", saved.request.best);
    field("kept_labels", saved.request.keepsLabels);
    field("incomplete", saved.incomplete);
    field("score_counts", columns.scoreCounts);
    field("margins", columns.margins);
    field("marginals", columns.marginals);
    field("best_counts", columns.bestCounts);
    field("best_scores", columns.bestScores);
    field("best_labels", columns.bestLabels);
    field("figure_names", columns.figureNames);
    field("figure_values", columns.figureValues);
    field("errors", saved.errors);
}

/// Lists of groups. A reader first makes room for as many as were stored.
template <class Items, class State>
void listFields(const char* name, Items& items, const State& state, const auto& itemFields) {
    int count = static_cast<int>(items.size());
    state((std::string(name) + "_count").c_str(), count);
    for (int index = 0; index < count; ++index) {
        const State group = state.group(name, index);
        if constexpr (!std::is_const_v<Items>) {
            items.emplace_back();
        }
        itemFields(items[index], group);
    }
}

void boundFields(auto& bound, const auto& field) {
    field("name", bound.name);
    field("quantity", bound.quantity);
    field("formula", bound.formula);
    field("value", bound.value);
    field("vacuous_from", bound.vacuousFrom);
    field("remark", bound.remark);
    const auto termFields = [](auto& term, const auto& group) {
        group("name", term.name);
        group("label", term.label);
        group("value", term.value);
    };
    listFields("terms", bound.terms, field, termFields);
    listFields("inputs", bound.inputs, field, termFields);
    listFields("conditions", bound.conditions, field, [](auto& condition, const auto& group) {
        group("requirement", condition.requirement);
        group("failure", condition.failure);
    });
}

void certificateFields(auto& certificate, const auto& field) {
    field("examples", certificate.examples);
    field("unsolved", certificate.unsolved);
    field("unread", certificate.unread);
    field("integral_share", certificate.integralShare);
    field("distance_lower", certificate.distanceLower);
    field("distance_upper", certificate.distanceUpper);
    field("curve_examples", certificate.curve.examples);
    field("curve_bounds", certificate.curve.bounds);
    field("curve_diagnostic", certificate.curve.diagnostic);
    boundFields(certificate.bound, field);
    listFields("others", certificate.others, field,
               [](auto& bound, const auto& group) { boundFields(bound, group); });
}

} // namespace

ResultOrigin originOf(const RunRecord& record, NewData wanted, const LoadedData& loaded) {
    if (wanted.typed.empty() && !wanted.source.starts_with(syntheticPrefix)) {
        wanted.source = std::filesystem::absolute(wanted.source).string();
    }
    return {std::move(wanted), loaded.digest,
            record.checkpoints.back().figures.at(FigureId::Passes), loaded.warnings};
}

LoadedData loadAgain(const Project& project, const ProjectRun& run, const ResultOrigin& origin,
                     const RunControl& control) {
    const std::string& source = origin.data.source;
    // A project may name any path, and a pipe or a device could be read for ever.
    if (std::error_code absent;
        !source.starts_with(syntheticPrefix) && !std::filesystem::is_regular_file(source, absent)) {
        throw Error(source, 0, "the data that was labelled is no longer here; predict again");
    }
    LoadedData loaded = loadNewData(project, run, origin.data, control);
    if (loaded.digest != origin.digest) {
        throw Error(source, 0, "this file has changed since it was labelled; predict again");
    }
    return loaded;
}

SavedPredictions SavedPredictions::of(ResultOrigin origin, const Dataset& data,
                                      ScoredPredictions predictions) {
    SavedPredictions saved{.origin = std::move(origin),
                           .examples = std::move(predictions.examples),
                           .request = predictions.request,
                           .incomplete = predictions.incomplete,
                           .figures = std::move(predictions.figures),
                           .errors = std::move(predictions.errors)};
    for (const Example& example : data.examples) {
        saved.lines.push_back(example.line);
    }
    const LabelScheme& scheme = predictions.scheme;
    for (const LabelScheme::Variable& variable : scheme.variables) {
        std::vector<std::string>& labels = saved.labelOfState.emplace_back();
        for (const LabelScheme::State& state : variable.states) {
            labels.push_back(state.label < 0 ? "" : scheme.labels[state.label]);
        }
    }
    return saved;
}

std::string SavedPredictions::encode() const {
    constexpr double none = std::numeric_limits<double>::quiet_NaN();
    PredictionColumns columns{.areHeads = !examples.empty() && !examples.front().heads.empty()};
    for (const Prediction& prediction : examples) {
        const std::vector<int>& answer = columns.areHeads ? prediction.heads : prediction.labels;
        columns.sizes.push_back(static_cast<int>(answer.size()));
        columns.answers.insert(columns.answers.end(), answer.begin(), answer.end());
        columns.lower.push_back(prediction.distanceLower.value_or(none));
        columns.upper.push_back(prediction.distanceUpper.value_or(none));
        columns.finished.push_back(prediction.finished ? 1 : 0);
        columns.kinds.push_back(static_cast<int>(prediction.kind));
        columns.scoreCounts.push_back(static_cast<int>(prediction.margins.size()));
        std::ranges::copy(prediction.margins, std::back_inserter(columns.margins));
        std::ranges::copy(prediction.marginals, std::back_inserter(columns.marginals));
        columns.bestCounts.push_back(static_cast<int>(prediction.best.size()));
        for (const RankedLabels& ranked : prediction.best) {
            columns.bestScores.push_back(ranked.score);
            std::ranges::copy(ranked.labels, std::back_inserter(columns.bestLabels));
        }
    }
    columns.exact = request.exact ? static_cast<int>(*request.exact) : -1;
    for (const auto& [figureName, value] : figures) {
        columns.figureNames.push_back(figureName);
        columns.figureValues.push_back(value);
    }
    const StateWriter state;
    writeOrigin(origin, state);
    predictionFields(*this, columns, state);
    return state.takeBytes();
}

SavedPredictions SavedPredictions::decode(std::string_view bytes) {
    const StateReader state(bytes);
    SavedPredictions saved{readOrigin(state)};
    PredictionColumns columns;
    predictionFields(saved, columns, state);
    state.finish();
    const std::size_t count = saved.lines.size();
    StateReader::require(columns.sizes.size() == count && columns.lower.size() == count &&
                         columns.upper.size() == count && columns.finished.size() == count &&
                         (saved.errors.empty() || saved.errors.size() == count) &&
                         columns.figureNames.size() == columns.figureValues.size() &&
                         saved.request.best <= mostBestLabellings);
    const auto known = [](double value) {
        return std::isnan(value) ? std::nullopt : std::optional(value);
    };
    std::span<const int> answers = columns.answers;
    for (std::size_t index = 0; index < count; ++index) {
        Prediction& prediction =
            saved.examples.emplace_back(Prediction{.distanceLower = known(columns.lower[index]),
                                                   .distanceUpper = known(columns.upper[index]),
                                                   .finished = columns.finished[index] != 0});
        (columns.areHeads ? prediction.heads : prediction.labels) =
            takeValues(answers, columns.sizes[index]);
        prediction.kind = !prediction.distanceUpper       ? AnswerKind::Approximate
                          : prediction.distanceUpper == 0 ? AnswerKind::Integral
                                                          : AnswerKind::Rounded;
    }
    if (!columns.kinds.empty()) {
        readDetails(columns, saved.examples);
    }
    for (const Prediction& prediction : saved.examples) {
        std::size_t states = 0;
        for (std::size_t at = 0; !prediction.margins.empty() && at < prediction.labels.size();
             ++at) {
            states += saved.statesOf(at).size();
            StateReader::require(prediction.labels[at] >= 0 &&
                                 prediction.labels[at] < std::ssize(saved.statesOf(at)));
        }
        StateReader::require(prediction.margins.size() == states);
        for (const RankedLabels& ranked : prediction.best) {
            saved.answerOf({.labels = ranked.labels});
        }
    }
    saved.request.exact = columns.exact < 0 ? std::nullopt : std::optional(columns.exact > 0);
    for (std::size_t index = 0; index < columns.figureNames.size(); ++index) {
        saved.figures[columns.figureNames[index]] = columns.figureValues[index];
    }
    return saved;
}

const std::vector<std::string>& SavedPredictions::statesOf(std::size_t variable) const {
    StateReader::require(!labelOfState.empty());
    return labelOfState[std::min(variable, labelOfState.size() - 1)];
}

std::vector<std::string> SavedPredictions::answerOf(const Prediction& prediction) const {
    const std::vector<int>& answer =
        prediction.heads.empty() ? prediction.labels : prediction.heads;
    std::vector<std::string> words;
    for (std::size_t index = 0; index < answer.size(); ++index) {
        if (labelOfState.empty() || !prediction.heads.empty()) {
            words.push_back(std::to_string(answer[index]));
            continue;
        }
        const auto& labels = statesOf(index);
        StateReader::require(answer[index] >= 0 && answer[index] < std::ssize(labels));
        if (!labels[answer[index]].empty()) {
            words.push_back(labels[answer[index]]);
        }
    }
    return words;
}

std::string SavedCertificate::encode() const {
    const StateWriter state;
    writeOrigin(origin, state);
    certificateFields(certificate, state);
    return state.takeBytes();
}

SavedCertificate SavedCertificate::decode(std::string_view bytes) {
    const StateReader state(bytes);
    SavedCertificate saved{readOrigin(state)};
    certificateFields(saved.certificate, state);
    state.finish();
    const AnytimeCurve& curve = saved.certificate.curve;
    StateReader::require(curve.examples.size() == curve.bounds.size());
    return saved;
}

} // namespace tightrope
