#include <tightrope/structured/encoding.h>

#include <tightrope/structured/graph_models.h>
#include <tightrope/structured/recipe.h>
#include <tightrope/structured/saved_state.h>
#include <tightrope/structured/synthetic.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>

namespace tightrope {
namespace {

void transferEncoding(const auto& state, auto& encoding) {
    state("kind", encoding.kind, {"multi-label", "sequences", "graphs", "outputs"});
    state("structure", encoding.structure, {"full", "tree", "none", "chain", "graph", "parse"});
    state("words", encoding.words);
    state("tied", encoding.tied);
    state("labels", encoding.labelNames);
    state("label_tree", encoding.labelTree);
    state("tags", encoding.tags);
    ColumnMap::transfer(state.group("nodes"), encoding.nodes);
    ColumnMap::transfer(state.group("edges"), encoding.edges);
}

const char* describeKind(DataKind kind) {
    switch (kind) {
    case DataKind::MultiLabel:
        return "multi-label data";
    case DataKind::Sequences:
        return "sequences";
    case DataKind::Graphs:
        return "graphs";
    case DataKind::Outputs:
        break;
    }
    return "generated outputs";
}

bool hasTiedWeights(const Dataset& data) {
    return data.recipe && (data.recipe->model == Recipe::Model::Spins ||
                           data.recipe->model == Recipe::Model::DrawnGraph);
}

bool hasWords(const Dataset& data) {
    return std::ranges::all_of(data.examples,
                               [](const Example& example) { return !example.tokens.empty(); });
}

std::vector<WeightedRows> rowsOf(const Dataset& data, FeatureRows Example::* member) {
    std::vector<WeightedRows> rows;
    rows.reserve(data.examples.size());
    for (const Example& example : data.examples) {
        rows.push_back({&(example.*member), example.weight});
    }
    return rows;
}

} // namespace

std::string Encoding::toBytes() const {
    const StateWriter state;
    transferEncoding(state, *this);
    return state.takeBytes();
}

Encoding Encoding::fromBytes(std::string_view bytes) {
    const StateReader state(bytes);
    Encoding encoding;
    transferEncoding(state, encoding);
    state.finish();
    const auto& tree = encoding.labelTree;
    const bool labelled =
        encoding.kind != DataKind::Outputs && encoding.structure != Structure::Parse;
    StateReader::require(encoding.nodes.consistent() && encoding.edges.consistent() &&
                         tree.size() % 2 == 0 && !(labelled && encoding.labelNames.empty()));
    for (std::size_t at = 0; at < tree.size(); at += 2) {
        StateReader::require(tree[at] >= 0 && tree[at] < tree[at + 1] &&
                             tree[at + 1] < std::ssize(encoding.labelNames));
    }
    return encoding;
}

Encoding fitEncoding(const Dataset& train, Structure structure, Scaling scaling,
                     const StopCheck& checkStop, std::vector<int> labelTree) {
    Encoding encoding{.kind = train.kind,
                      .structure = structure,
                      .words = train.kind == DataKind::Sequences && hasWords(train),
                      .labelNames = train.labelNames,
                      .tied = hasTiedWeights(train)};
    if (structure == Structure::Parse) {
        std::set<std::string> tags;
        for (const Example& example : train.examples) {
            for (const Token& token : example.tokens) {
                tags.insert(token.tag);
            }
        }
        encoding.tags.assign(tags.begin(), tags.end());
        return encoding;
    }
    if (encoding.tied || train.kind == DataKind::Outputs) {
        return encoding;
    }
    const Dataset expanded = encoding.words ? withWordFeatures(train, checkStop) : Dataset{};
    const Dataset& data = encoding.words ? expanded : train;
    encoding.nodes = fitColumns(data.features, rowsOf(data, &Example::nodes), scaling);
    if (structure == Structure::Graph) {
        encoding.edges =
            fitColumns(data.edgeFeatures, rowsOf(data, &Example::edgeFeatures), scaling);
    } else if (structure == Structure::Tree) {
        encoding.labelTree =
            labelTree.empty() ? chowLiuTree(train, checkStop) : std::move(labelTree);
    }
    return encoding;
}

void checkKind(const Encoding& encoding, const Dataset& data) {
    if (data.kind != encoding.kind) {
        throw Error(data.name, 0,
                    fmt::format("it holds {}, and the model was trained on {}",
                                describeKind(data.kind), describeKind(encoding.kind)));
    }
    if (encoding.words && !hasWords(data)) {
        throw Error(data.name, 0, "it has no words, and the model was trained on raw text");
    }
    if (encoding.kind == DataKind::Sequences && !encoding.words && data.features.count == 0 &&
        encoding.nodes.size() > 0) {
        throw Error(data.name, 0, "it has no features, and the model was not trained on raw text");
    }
    if ((encoding.tied && !hasTiedWeights(data)) ||
        (data.kind == DataKind::Outputs && !data.recipe)) {
        throw Error(data.name, 0, "the model was trained on generated data, and takes only that");
    }
}

std::shared_ptr<const GraphSet> encodeGraphs(const Encoding& encoding, const Dataset& data,
                                             const StopCheck& checkStop) {
    checkKind(encoding, data);
    if (encoding.tied) {
        return makeTiedSet(encoding, data);
    }
    if (encoding.kind == DataKind::MultiLabel) {
        return makeMultiLabelSet(encoding, data, checkStop);
    }
    return encoding.words ? makeNodeEdgeSet(encoding, withWordFeatures(data, checkStop), checkStop)
                          : makeNodeEdgeSet(encoding, data, checkStop);
}

FeatureFacts featureFacts(const Encoding& encoding, const Dataset& train, const GraphSet& graphs) {
    const auto labels = static_cast<double>(encoding.labelNames.size());
    const ColumnMap& nodes = encoding.nodes;
    const ColumnMap& edges = encoding.edges;
    FeatureFacts facts;
    facts.dimension = graphs.dimension() + labels * (nodes.sourceCount - nodes.size()) +
                      labels * labels * (edges.sourceCount - edges.size());
    const bool namedBySample =
        !train.recipe && (train.kind != DataKind::MultiLabel || !train.features.oneHot.empty());
    facts.fixed = nodes.factors.empty() && !nodes.filledMissing && !namedBySample &&
                  encoding.structure != Structure::Tree;
    if (encoding.tied) {
        facts.bound = graphs.featureBound(0);
        facts.boundKnown = true;
    } else if (train.recipe && train.recipe->featureBound && nodes.factors.empty() &&
               !nodes.unitLength) {
        facts.bound = *train.recipe->featureBound;
        facts.boundKnown = true;
    } else if (train.kind == DataKind::MultiLabel && nodes.unitLength) {
        facts.bound = std::sqrt(2 * labels + graphs.coordinates(0)->scopeCount());
        facts.boundKnown = true;
    } else {
        for (int example = 0; example < graphs.size(); ++example) {
            facts.bound = std::max(facts.bound, graphs.featureBound(example));
        }
    }
    return facts;
}

std::vector<int> matchLabels(const std::vector<std::string>& names,
                             const std::vector<std::string>& known) {
    std::unordered_map<std::string_view, int> indices;
    for (int index = 0; index < std::ssize(known); ++index) {
        indices.emplace(known[index], index);
    }
    std::vector<int> matches;
    for (const std::string& name : names) {
        const auto found = indices.find(name);
        matches.push_back(found == indices.end() ? unseenLabel : found->second);
    }
    return matches;
}

} // namespace tightrope
