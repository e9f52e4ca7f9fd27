#include <tightrope/structured/feature_map.h>

#include <tightrope/structured/saved_state.h>

#include <unordered_map>

namespace tightrope {
namespace {

void transferFeatureMap(const auto& state, auto& map) {
    state("task", map.task);
    state("structure", map.structure,
          {"full", "tree", "none", "chain", "graph", "parse", "skip-chain"});
    state("spans", map.spans, {"none", "iob2", "iob1", "bioes"});
    state("words", map.words);
    state("labels", map.labelNames);
    state("label_values", map.labelValues);
    state("label_tree", map.labelTree);
    state("tags", map.tags);
    ColumnMap::transfer(state.group("nodes"), map.nodes);
    ColumnMap::transfer(state.group("edges"), map.edges);
}

} // namespace

std::string FeatureMap::toBytes() const {
    const StateWriter state;
    transferFeatureMap(state, *this);
    return state.takeBytes();
}

FeatureMap FeatureMap::fromBytes(std::string_view bytes) {
    const StateReader state(bytes);
    FeatureMap map;
    transferFeatureMap(state, map);
    state.finish();
    const std::vector<int>& tree = map.labelTree;
    StateReader::require(map.nodes.consistent() && map.edges.consistent() && tree.size() % 2 == 0);
    StateReader::require(map.labelValues.empty() ||
                         map.labelValues.size() == map.labelNames.size());
    for (std::size_t at = 0; at < tree.size(); at += 2) {
        StateReader::require(tree[at] >= 0 && tree[at] < tree[at + 1] &&
                             tree[at + 1] < std::ssize(map.labelNames));
    }
    return map;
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
