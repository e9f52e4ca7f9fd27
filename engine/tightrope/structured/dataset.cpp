#include <tightrope/structured/dataset.h>

#include <tightrope/core/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace tightrope {
namespace {

bool fitsColumns(const FeatureRows& rows, const FeatureColumns& columns) {
    return std::ranges::all_of(rows.all(), [&](const Feature& feature) {
        return feature.column >= 0 && feature.column < columns.count && !std::isinf(feature.value);
    });
}

const char* labelFault(const Example& example, const Dataset& dataset) {
    if (example.labels.empty() || !dataset.traits().hasLabels()) {
        return nullptr;
    }
    const bool multiLabel = dataset.traits().isTable;
    if (std::ssize(example.labels) != (multiLabel ? dataset.labelCount() : example.nodeCount())) {
        return "has the wrong number of labels";
    }
    for (std::size_t at = 0; at < example.labels.size(); ++at) {
        const auto named = dataset.labelValues.empty() ? 0 : std::ssize(dataset.labelValues[at]);
        const auto values = !multiLabel ? dataset.labelCount() : named > 0 ? named : 2;
        if (example.labels[at] < unknownLabel || example.labels[at] >= values) {
            return "has a label out of range";
        }
    }
    return nullptr;
}

const char* exampleFault(const Example& example, const Dataset& dataset) {
    const int nodes = example.nodeCount();
    if (!dataset.traits().labelsNodes && example.nodes.size() != 1) {
        return "must have one row of features";
    }
    if (!(example.weight >= 0 && example.weight <= 1e100)) {
        return "has a weight that is not a number from 0 to 1e100";
    }
    if (nodes == 0) {
        return "is empty";
    }
    if ((example.nodes.size() != 0 && example.nodes.size() != nodes) ||
        (!example.tokens.empty() && std::ssize(example.tokens) != nodes)) {
        return "has different numbers of words and rows of features";
    }
    if (const std::vector<int>& starts = example.sentenceStarts;
        !starts.empty() &&
        (starts.front() <= 0 || starts.back() >= nodes || !std::ranges::is_sorted(starts))) {
        return "has sentences that start out of order";
    }
    if (!fitsColumns(example.nodes, dataset.features) ||
        !fitsColumns(example.edgeFeatures, dataset.edgeFeatures)) {
        return "has a feature that is infinite or in no column";
    }
    if (example.edgeFeatures.size() != 0 &&
        example.edgeFeatures.size() != std::ssize(example.edges)) {
        return "has different numbers of edges and rows of edge features";
    }
    for (const auto [from, to] : example.edges) {
        if (from == to || std::min(from, to) < 0 || std::max(from, to) >= nodes) {
            return "has an edge that does not join two of its nodes";
        }
    }
    if (!example.heads.empty() &&
        (std::ssize(example.heads) != nodes || std::ranges::min(example.heads) < 0 ||
         std::ranges::max(example.heads) > nodes)) {
        return "has a head that is none of its words";
    }
    return labelFault(example, dataset);
}

} // namespace

const KindTraits& traitsOf(DataKind kind) {
    static constexpr std::array<KindTraits, 4> traits{{
        {.name = "multi-label", .description = "multi-label data", .isTable = true},
        {.name = "sequences", .description = "sequences", .labelsNodes = true},
        {.name = "graphs", .description = "graphs", .labelsNodes = true, .hasEdges = true},
        {.name = "outputs", .description = "generated outputs"},
    }};
    return traits[static_cast<int>(kind)];
}

bool Feature::operator==(const Feature& other) const {
    return column == other.column &&
           (value == other.value || (std::isnan(value) && std::isnan(other.value)));
}

void FeatureRows::addRow(std::span<const Feature> features) {
    const auto start = std::ssize(features_);
    features_.insert(features_.end(), features.begin(), features.end());
    const auto row = std::span(features_).subspan(start);
    if (!std::ranges::is_sorted(row, {}, &Feature::column)) {
        std::ranges::stable_sort(row, {}, &Feature::column);
    }
    auto kept = start;
    for (std::size_t next = 0; next < row.size();) {
        Feature sum = row[next++];
        while (next < row.size() && row[next].column == sum.column) {
            sum.value += row[next++].value;
        }
        if (sum.value != 0) {
            features_[kept++] = sum;
        }
    }
    features_.resize(kept);
    ends_.push_back(features_.size());
}

int Example::nodeCount() const {
    return std::max(nodes.size(), static_cast<int>(tokens.size()));
}

bool Example::startsSentence(int item) const {
    return item == 0 || std::ranges::binary_search(sentenceStarts, item);
}

bool Example::endsSentence(int item) const {
    return item + 1 == nodeCount() || startsSentence(item + 1);
}

Dataset Dataset::subset(std::span<const int> indices) const {
    Dataset part{kind,       name,         sparse,
                 features,   edgeFeatures, labelNames,
                 {},         recipe,       unlistedLabelsAreOff,
                 labelValues};
    for (const int index : indices) {
        part.examples.push_back(examples[index]);
    }
    return part;
}

void validate(const Dataset& dataset) {
    for (const FeatureColumns* columns : {&dataset.features, &dataset.edgeFeatures}) {
        if (!columns->names.empty() && std::ssize(columns->names) != columns->count) {
            throw Error(dataset.name, 0, "some columns have names and others have none");
        }
    }
    if (!dataset.labelValues.empty() &&
        (!dataset.traits().isTable || dataset.labelValues.size() != dataset.labelNames.size())) {
        throw Error(dataset.name, 0,
                    "only a table's labels have named values, with a list for each");
    }
    for (int index = 0; index < dataset.size(); ++index) {
        if (const char* fault = exampleFault(dataset.examples[index], dataset)) {
            throw Error(dataset.name, dataset.examples[index].line,
                        fmt::format("example {} {}", index + 1, fault));
        }
    }
}

std::string_view Prediction::answerName() const {
    constexpr std::array names{"integral", "rounded", "exact", "approximate"};
    return finished ? names[static_cast<int>(kind)] : "quick";
}

} // namespace tightrope
