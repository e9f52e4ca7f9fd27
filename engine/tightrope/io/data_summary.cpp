#include <tightrope/io/data_summary.h>

#include <tightrope/core/unicode.h>
#include <tightrope/core/words.h>
#include <tightrope/io/data/reading.h>
#include <tightrope/learning/tasks/task.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>
#include <utility>

namespace tightrope {
namespace {

/// Welford's sums over the values that are stored; the zeros join at the end.
struct ColumnTally {
    ColumnSummary summary;
    double squares = 0;
    double last = 0;
    bool countsUp = true; ///< Each value is one more than the one before.

    void add(double value) {
        if (std::isnan(value)) {
            ++summary.missing;
            return;
        }
        const bool first = summary.nonZero++ == 0;
        summary.least = first ? value : std::min(summary.least, value);
        summary.most = first ? value : std::max(summary.most, value);
        countsUp = countsUp && (first || value == last + 1);
        last = value;
        const double step = value - summary.mean;
        summary.mean += step / static_cast<double>(summary.nonZero);
        squares += step * (value - summary.mean);
    }

    void finish(std::int64_t rows) {
        const auto present = static_cast<double>(rows - summary.missing);
        const double share = static_cast<double>(summary.nonZero) / present;
        if (present == 0) {
            summary.least = summary.most = summary.mean = summary.deviation = NAN;
            return;
        }
        if (share < 1) {
            summary.least = std::min(summary.least, 0.0);
            summary.most = std::max(summary.most, 0.0);
        }
        summary.deviation =
            std::sqrt(squares / present + summary.mean * summary.mean * share * (1 - share));
        summary.mean *= share;
    }
};

void warnAbout(std::vector<std::string>& warnings, const std::vector<std::string>& names,
               std::string_view trouble) {
    constexpr std::size_t shown = 5;
    std::string list;
    for (std::size_t index = 0; index < std::min(names.size(), shown); ++index) {
        list += (index > 0 ? ", " : "") + inQuotes(names[index]);
    }
    if (!names.empty()) {
        warnings.push_back(fmt::format(
            "{}: {}{}", trouble, list,
            names.size() > shown ? fmt::format(" and {} more", names.size() - shown) : ""));
    }
}

/// "red", "RED" and "red." are three names, which is seldom meant.
void warnAboutSpellings(std::vector<std::string>& warnings, const std::vector<std::string>& names,
                        std::string_view what) {
    constexpr std::size_t mostCompared = 100'000; // More would delay a stop.
    std::unordered_map<std::string, const std::string*> firstSpelling;
    std::vector<std::string> alike;
    for (const std::string& name : std::span(names).first(std::min(names.size(), mostCompared))) {
        std::string plain = foldedSpelling(name);
        plain.erase(plain.find_last_not_of(". ") + 1);
        if (const auto [first, fresh] = firstSpelling.emplace(plain, &name); !fresh) {
            alike.insert(alike.end(), {*first->second, name});
        }
    }
    warnAbout(warnings, alike,
              fmt::format("{} that are spelt almost alike, and count as different", what));
}

void summariseColumns(const Dataset& data, DataSummary& summary) {
    std::unordered_map<int, ColumnTally> tallies;
    for (int column = 0; column < std::ssize(data.features.names); ++column) {
        tallies[column];
    }
    for (const Example& example : data.examples) {
        for (const auto& [column, value] : example.nodes.all()) {
            tallies[column].add(value);
        }
    }
    // The readers of tables have left out their identifiers already.
    const bool table = data.kind == DataKind::MultiLabel && !data.features.names.empty();
    std::vector<std::string> constant;
    std::vector<std::string> identifiers;
    for (auto& [column, tally] : std::map(tallies.begin(), tallies.end())) {
        tally.finish(summary.rows);
        const std::string& name = tally.summary.name = columnName(data.features, column);
        const bool numbering =
            tally.countsUp && summary.rows >= 10 && tally.summary.nonZero >= summary.rows - 1;
        const std::string lower = asciiLowerCase(name);
        if (!(tally.summary.least < tally.summary.most)) {
            constant.push_back(name);
        } else if (!table &&
                   (numbering || (!data.sparse && (lower == "id" || lower.ends_with("_id"))))) {
            identifiers.push_back(name);
        }
        if (summary.columns.size() < 10'000) {
            summary.columns.push_back(tally.summary);
        }
    }
    warnAbout(summary.warnings, constant, "constant columns, which tell no examples apart");
    warnAbout(summary.warnings, identifiers, "columns that look like identifiers, not features");
}

std::vector<LabelSummary> summariseLabels(const Dataset& data) {
    const LabelScheme scheme = labelSchemeOf(data);
    std::vector<LabelSummary> labels;
    labels.reserve(scheme.labels.size());
    for (const std::string& name : scheme.labels) {
        labels.push_back({name, 0});
    }
    for (const Example& example : data.examples) {
        for (std::size_t index = 0; !labels.empty() && index < example.labels.size(); ++index) {
            if (const int label = scheme.labelOf(index, example.labels[index]); label >= 0) {
                ++labels[label].count;
            }
        }
    }
    return labels;
}

void warnAboutLabels(DataSummary& summary, const Dataset* test) {
    NameIndex seen;
    std::vector<std::string> never;
    for (const LabelSummary& label : summary.labels) {
        if (label.count > 0) {
            seen.add(label.name);
        } else {
            never.push_back(label.name);
        }
    }
    warnAbout(summary.warnings, never, "labels that never occur");
    std::vector<std::string> unseen;
    for (const LabelSummary& label :
         test != nullptr ? summariseLabels(*test) : std::vector<LabelSummary>()) {
        if (label.count > 0 && seen.find(label.name) < 0) {
            unseen.push_back(label.name);
        }
    }
    warnAbout(summary.warnings, unseen, "labels of the test data that training never sees");
}

std::string featuresText(std::span<const Feature> features, const FeatureColumns& columns) {
    constexpr std::size_t shown = 12;
    std::string text;
    for (const auto& [column, value] : features.first(std::min(features.size(), shown))) {
        text += fmt::format("{}:{:.4g}  ", columnName(columns, column), value);
    }
    return features.size() > shown ? text + "..." : std::string(trimmed(text));
}

std::string labelText(const Dataset& data, const Example& example, int node) {
    if (example.labels.empty()) {
        return {};
    }
    if (data.kind != DataKind::MultiLabel) {
        return example.labels[node] == unknownLabel ? "" : data.labelNames[example.labels[node]];
    }
    std::string text;
    for (int label = 0; label < data.labelCount(); ++label) {
        text +=
            example.labels[label] == 1 ? (text.empty() ? "" : ", ") + data.labelNames[label] : "";
    }
    return text;
}

void previewNodes(const Dataset& data, DataPreview& preview) {
    using enum PreviewColumn::Role;
    const bool words = !data.examples.front().tokens.empty();
    preview.columns = {{"example", "text", Ignored},
                       {"label", "category", Label},
                       {words ? "word" : "features", "text", Feature}};
    for (int index = 0; index < data.size(); ++index) {
        const Example& example = data.examples[index];
        for (int node = 0; node < example.nodeCount() && preview.rows.size() < previewRows;
             ++node) {
            preview.rows.push_back({example.name.empty() ? std::to_string(index + 1) : example.name,
                                    labelText(data, example, node),
                                    words ? example.tokens[node].form
                                          : featuresText(example.nodes[node], data.features)});
        }
    }
}

} // namespace

DataSummary summarise(const Dataset& train, const Dataset* test) {
    DataSummary summary{.examples = train.size(), .features = train.features.count};
    for (const Example& example : train.examples) {
        summary.labelledExamples += !example.labels.empty();
        summary.rows += example.nodeCount();
        summary.edges += std::ssize(example.edges);
    }
    summariseColumns(train, summary);
    summary.labels = summariseLabels(train);
    if (train.kind != DataKind::Outputs) {
        warnAboutLabels(summary, test);
    }
    return summary;
}

std::vector<std::string> spellingWarnings(const Dataset& data) {
    std::vector<std::string> warnings;
    if (!data.sparse) {
        warnAboutSpellings(warnings, data.features.names, "columns or values");
    }
    warnAboutSpellings(warnings, data.labelNames, "labels");
    for (const std::vector<std::string>& values : data.labelValues) {
        warnAboutSpellings(warnings, values, "values of a label");
    }
    return warnings;
}

DataPreview previewData(const std::filesystem::path& train, const std::filesystem::path& test,
                        const DataOptions& options, const RunControl& control) {
    DataPreview preview;
    Source source(train, control, options.encoding);
    const LoadedData loaded = readRequested(source, {.options = options, .preview = &preview});
    const LoadedData held = test.empty() ? LoadedData()
                                         : readDatasetLike(test, loaded.schema, control,
                                                           {.encoding = options.testEncoding});
    preview.schema = loaded.schema;
    preview.format = findFormat(loaded.schema.format)->title;
    preview.kind = loaded.data.kind;
    if (!preview.hasChoices) {
        previewNodes(loaded.data, preview);
    }
    preview.summary = summarise(loaded.data, &held.data);
    for (const auto* warnings :
         {&loaded.warnings, &held.warnings, &std::as_const(preview.summary.warnings)}) {
        preview.warnings.insert(preview.warnings.end(), warnings->begin(), warnings->end());
    }
    return preview;
}

} // namespace tightrope
