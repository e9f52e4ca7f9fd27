#include <tightrope/io/tables/csv_export.h>

#include <tightrope/core/limits.h>
#include <tightrope/io/data/reading.h>
#include <tightrope/io/tables/spreadsheet_numbers.h>
#include <tightrope/io/text/csv_writer.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace tightrope {
namespace {

/// A header is told from data by its words, so a table whose names are all numbers gets some.
std::vector<std::string> headingsOf(const Dataset& data) {
    const auto isWord = [](const std::string& name) {
        return !isMissingCell(name) && !readSpreadsheetNumber(name).any();
    };
    const bool numbered = std::ranges::none_of(data.features.names, isWord);
    const bool worded =
        !numbered || data.features.count > 0 || std::ranges::any_of(data.labelNames, isWord);
    std::vector<std::string> headings;
    headings.reserve(data.features.count + data.labelCount());
    for (int column = 0; column < data.features.count; ++column) {
        headings.push_back((numbered ? "feature " : "") + columnName(data.features, column));
    }
    for (const std::string& label : data.labelNames) {
        headings.push_back((worded ? "" : "label ") + label);
    }
    if (headings.empty()) {
        throw Error("the data has neither features nor labels");
    }
    return headings;
}

void addExampleCell(CsvWriter& csv, const Dataset& data, int index) {
    if (data.examples[index].name.empty()) {
        csv.integer(index + 1);
    } else {
        csv.text(data.examples[index].name);
    }
}

void addLabelCell(CsvWriter& csv, const std::vector<std::vector<std::string>>& labelValues,
                  int label, int value) {
    if (value == unknownLabel) {
        csv.text("NA");
    } else if (labelValues.empty() || labelValues[label].empty()) {
        csv.integer(value);
    } else {
        csv.text(labelValues[label][value]);
    }
}

/// Ends each row with what the request asked for, and then marks the quick answers of a prediction
/// that was stopped, if there are any.
class PredictionRows {
public:
    PredictionRows(CsvWriter& csv, const Predictions& predictions)
        : csv_(csv), scheme_(predictions.scheme), request_(predictions.request),
          marked_(!std::ranges::all_of(predictions.examples, &Prediction::finished)) {
        for (const LabelScheme::Variable& variable : scheme_.variables) {
            firstStates_.push_back(firstStates_.back() + variable.states.size());
        }
    }

    void endHeader() const {
        if (request_.exact) {
            csv_.text("answer");
        }
        for (const char* prefix : {"margin_", "marginal_"}) {
            for (std::size_t label = 0; request_.scores && label < scheme_.labels.size(); ++label) {
                csv_.text(prefix + scheme_.labels[label]);
            }
        }
        for (int rank = 1; rank <= request_.best; ++rank) {
            csv_.text(fmt::format("best_{}", rank)).text(fmt::format("score_{}", rank));
        }
        (marked_ ? csv_.text("finished") : csv_).endRow();
    }

    /// The row is for one node, or without one for the whole example.
    void endRow(const Prediction& prediction, std::optional<int> node = {}) const {
        if (request_.exact) {
            csv_.text(prediction.answerName());
        }
        if (request_.scores) {
            addScores(prediction.margins, node);
            addScores(prediction.marginals, node);
        }
        for (int rank = 0; rank < request_.best; ++rank) {
            if (rank >= std::ssize(prediction.best)) {
                csv_.number({}).number({});
                continue;
            }
            const auto& [score, labels] = prediction.best[rank];
            const auto shown = node ? std::span(labels).subspan(*node, 1) : std::span(labels);
            csv_.text(fmt::format("{}", fmt::join(scheme_.labelsOf(shown), "; "))).number(score);
        }
        (marked_ ? csv_.integer(prediction.finished ? 1 : 0) : csv_).endRow();
    }

private:
    /// A cell for each label, which stays empty unless one of the row's variables can take it.
    void addScores(std::span<const double> scores, std::optional<int> node) const {
        std::vector<std::optional<double>> cells(scheme_.labels.size());
        const std::size_t first = node.value_or(0);
        const std::size_t end = node ? first + 1 : scheme_.variables.size();
        std::size_t entry =
            scheme_.variables.size() == 1 ? first * firstStates_[1] : firstStates_[first];
        for (std::size_t variable = first; variable < end && !scores.empty(); ++variable) {
            for (const LabelScheme::State& state : scheme_.variable(variable).states) {
                if (state.label >= 0) {
                    cells[state.label] = scores[entry];
                }
                ++entry;
            }
        }
        for (const std::optional<double>& cell : cells) {
            csv_.number(cell);
        }
    }

    CsvWriter& csv_;
    const LabelScheme& scheme_;
    const PredictionRequest& request_;
    bool marked_;
    std::vector<std::size_t> firstStates_{0}; ///< Where each of the scheme's variables starts.
};

void addMultiLabelPredictions(CsvWriter& csv, const Dataset& data, const Predictions& predictions) {
    const PredictionRows rows(csv, predictions);
    for (const std::string& label : predictions.labelNames) {
        csv.text(label);
    }
    csv.text("distance_lower").text("distance_upper");
    rows.endHeader();
    for (int index = 0; index < data.size(); ++index) {
        const Prediction& prediction = predictions.examples[index];
        addExampleCell(csv, data, index);
        for (int label = 0; label < std::ssize(prediction.labels); ++label) {
            addLabelCell(csv, predictions.labelValues, label, prediction.labels[label]);
        }
        csv.number(prediction.distanceLower).number(prediction.distanceUpper);
        rows.endRow(prediction);
    }
}

void addNodePredictions(CsvWriter& csv, const Dataset& data, const Predictions& predictions) {
    const bool words = !data.examples.front().tokens.empty();
    const bool parse = !predictions.examples.front().heads.empty();
    csv.text("node");
    if (words) {
        csv.text("word");
    }
    parse ? csv.text("head") : csv.text("label").text("distance_lower").text("distance_upper");
    const PredictionRows rows(csv, predictions);
    rows.endHeader();
    for (int index = 0; index < data.size(); ++index) {
        const Example& example = data.examples[index];
        const Prediction& prediction = predictions.examples[index];
        for (int node = 0; node < example.nodeCount(); ++node) {
            addExampleCell(csv, data, index);
            // Heads count words from 1, and edges count nodes from 0.
            csv.integer(data.kind == DataKind::Graphs ? node : node + 1);
            if (words) {
                csv.text(example.tokens[node].form);
            }
            if (parse) {
                csv.integer(prediction.heads.at(node));
            } else {
                csv.text(predictions.labelNames.at(prediction.labels.at(node)));
                csv.number(prediction.distanceLower).number(prediction.distanceUpper);
            }
            rows.endRow(prediction, node);
        }
    }
}

void addElementPredictions(CsvWriter& csv, const Dataset& data, const Predictions& predictions) {
    const PredictionRows rows(csv.text("element"), predictions);
    rows.endHeader();
    for (int index = 0; index < data.size(); ++index) {
        for (const int element : predictions.examples[index].labels) {
            addExampleCell(csv, data, index);
            csv.integer(element);
            rows.endRow(predictions.examples[index]);
        }
    }
}

} // namespace

Written datasetAsCsv(const Dataset& data, char separator, const RunControl& control) {
    if (data.kind != DataKind::MultiLabel) {
        throw Error("a table holds only multi-label data; write sequences as .conll, .conllu or "
                    ".crfsuite, and graphs as .jsonl");
    }
    constexpr int widest = 100'000;
    if (data.features.count > widest ||
        std::int64_t{data.features.count} * data.size() > limits::tableEntries) {
        throw Error(fmt::format("a table has a cell for every feature of every example, and {} "
                                "features are too many for that",
                                data.features.count));
    }
    CsvWriter csv(separator);
    for (const std::string& heading : headingsOf(data)) {
        csv.text(heading);
    }
    csv.endRow();
    for (const Example& example : data.examples) {
        stopWritingIfAsked(control);
        std::vector<double> row(data.features.count);
        for (const Feature& feature : example.nodes[0]) {
            row[feature.column] = feature.value;
        }
        for (const double cell : row) {
            // Not empty, because a row of empty cells would be skipped.
            std::isnan(cell) ? csv.text("NA") : csv.number(cell);
        }
        for (int label = 0; label < data.labelCount(); ++label) {
            addLabelCell(csv, data.labelValues, label,
                         example.labels.empty() ? unknownLabel : example.labels[label]);
        }
        csv.endRow();
    }
    Written written{csv.content(), {}};
    if (std::ranges::any_of(data.examples, [](const Example& row) { return row.weight != 1; })) {
        written.warnings.emplace_back(
            "CSV has no place for the examples' weights, so they are lost");
    }
    if (data.labelCount() > 0) {
        written.warnings.push_back(fmt::format(
            "a table does not say which columns are labels; read this one with --labels=-{}",
            data.labelCount()));
    }
    return written;
}

std::string predictionsAsCsv(const Dataset& data, const Predictions& predictions, char separator) {
    CsvWriter csv(separator);
    csv.text("example");
    if (data.kind == DataKind::MultiLabel) {
        addMultiLabelPredictions(csv, data, predictions);
    } else if (data.kind == DataKind::Outputs) {
        addElementPredictions(csv, data, predictions);
    } else {
        addNodePredictions(csv, data, predictions);
    }
    return csv.content();
}

} // namespace tightrope
