#include <tightrope/io/arrays/array_data.h>

#include <tightrope/core/error.h>
#include <tightrope/core/words.h>

namespace tightrope {
namespace {

template <class Item>
std::span<const Item> sliceOf(std::span<const Item> items, std::int64_t first, std::int64_t count) {
    if (first < 0 || count < 0 || first + count > std::ssize(items)) {
        throw Error("the arrays' sizes do not fit each other");
    }
    return items.subspan(first, count);
}

/// Removes and returns the first `count`.
template <class Item>
std::span<const Item> takeFirst(std::span<const Item>& items, std::int64_t count) {
    const std::span<const Item> taken = sliceOf(items, 0, count);
    items = items.subspan(count);
    return taken;
}

class MatrixReader {
public:
    explicit MatrixReader(const FeatureMatrix& matrix) : matrix_(matrix) {}

    FeatureRows take(int count) {
        FeatureRows rows;
        for (; count > 0; --count, ++next_) {
            std::int64_t first = next_ * matrix_.columns;
            std::int64_t size = matrix_.columns;
            std::span<const int> columns;
            if (!matrix_.starts.empty()) {
                const auto ends = sliceOf(matrix_.starts, next_, 2);
                first = ends[0];
                size = ends[1] - first;
                columns = sliceOf(matrix_.indices, first, size);
            }
            row_.clear();
            for (int at = 0; const double value : sliceOf(matrix_.values, first, size)) {
                row_.push_back({columns.empty() ? at : columns[at], value});
                ++at;
            }
            rows.addRow(row_);
        }
        return rows;
    }

private:
    const FeatureMatrix& matrix_;
    std::int64_t next_ = 0;
    std::vector<Feature> row_;
};

bool isMostlyZeros(const Dataset& data) {
    double cells = 0;
    double stored = 0;
    for (const Example& example : data.examples) {
        cells += 1.0 * example.nodes.size() * data.features.count;
        stored += static_cast<double>(example.nodes.all().size());
    }
    return cells > 10 * stored;
}

DataKind kindNamed(std::string_view name) {
    for (const DataKind kind : {DataKind::MultiLabel, DataKind::Sequences, DataKind::Graphs}) {
        if (traitsOf(kind).name == name) {
            return kind;
        }
    }
    throw Error("arrays cannot hold data of the kind " + inQuotes(name));
}

} // namespace

Dataset datasetFromArrays(const ArrayData& arrays) {
    Dataset data{.kind = kindNamed(arrays.kind),
                 .name = arrays.name,
                 .features = {.count = arrays.nodes.columns},
                 .edgeFeatures = {.count = arrays.edgeFeatures.columns},
                 .labelNames = arrays.labelNames};
    MatrixReader nodes(arrays.nodes);
    MatrixReader edgeFeatures(arrays.edgeFeatures);
    std::span<const int> edges = arrays.edges;
    std::span<const int> edgeCounts = arrays.edgeCounts;
    std::span<const int> labels = arrays.labels;
    std::span<const double> weights = arrays.weights;
    for (const int nodeCount : arrays.nodeCounts) {
        Example& example = data.examples.emplace_back();
        example.nodes = nodes.take(nodeCount);
        const int edgeCount = arrays.edgeCounts.empty() ? 0 : takeFirst(edgeCounts, 1)[0];
        for (int edge = 0; edge < edgeCount; ++edge) {
            const auto ends = takeFirst(edges, 2);
            example.edges.push_back({ends[0], ends[1]});
        }
        example.edgeFeatures = edgeFeatures.take(data.edgeFeatures.count > 0 ? edgeCount : 0);
        if (!arrays.labels.empty()) {
            const auto own =
                takeFirst(labels, data.traits().isTable ? data.labelCount() : nodeCount);
            example.labels.assign(own.begin(), own.end());
        }
        example.weight = arrays.weights.empty() ? 1 : takeFirst(weights, 1)[0];
    }
    data.sparse = isMostlyZeros(data);
    validate(data);
    return data;
}

} // namespace tightrope
