#include <tightrope/model/coordinates.h>

#include <tightrope/core/error.h>
#include <tightrope/core/limits.h>
#include <tightrope/model/wide/diagram.h>

#include <algorithm>
#include <numeric>
#include <utility>

namespace tightrope {

Coordinates::Coordinates(std::vector<int> states, std::vector<int> variables,
                         std::vector<int> starts, std::span<const int> sharedTables,
                         std::vector<PlacedDiagram> diagrams)
    : states_(std::move(states)), scopes_(std::move(variables)), scopeStarts_(std::move(starts)),
      diagrams_(std::move(diagrams)) {
    placeScopes(sharedTables);
    indexScopes();
    placeDiagrams();
}

Coordinates::Coordinates(std::vector<int> states, const std::vector<std::vector<int>>& scopes)
    : states_(std::move(states)), scopeStarts_{0} {
    for (const auto& scope : scopes) {
        scopes_.insert(scopes_.end(), scope.begin(), scope.end());
        scopeStarts_.push_back(static_cast<int>(scopes_.size()));
    }
    placeScopes({});
    indexScopes();
}

/// Adds this many coordinates, and gives the first.
int Coordinates::allot(double entries) {
    if (size_ + entries > limits::tableEntries) {
        throw Error("the model would pass the limit of " + std::to_string(limits::tableEntries) +
                    " table entries");
    }
    unsharedSize_ += entries;
    return std::exchange(size_, size_ + static_cast<int>(entries));
}

void Coordinates::placeScopes(std::span<const int> sharedTables) {
    variableOffsets_.reserve(states_.size() + 1);
    for (const int count : states_) {
        maxStates_ = std::max(maxStates_, count);
        variableOffsets_.push_back(allot(count));
    }
    variableOffsets_.push_back(size_);
    scopeOffsets_.resize(scopeCount());
    scopeSizes_.resize(scopeCount());
    for (int index = 0; index < scopeCount(); ++index) {
        double size = 1;
        int previous = -1;
        for (const int variable : scope(index)) {
            if (variable <= previous || variable >= variableCount() || scope(index).size() < 2) {
                throw Error("a scope must list two or more of the variables, in increasing order");
            }
            previous = variable;
            size *= states_[variable];
        }
        if (sharedTables.empty() || sharedTables[index] < 0) {
            scopeOffsets_[index] = allot(size);
        }
        scopeSizes_[index] = static_cast<int>(size);
    }
    ownEntries_ = size_;
    for (int index = 0; index < std::ssize(sharedTables); ++index) {
        if (sharedTables[index] == std::ssize(sharedTables_)) {
            sharedTables_.push_back({allot(scopeSizes_[index]), scopeSizes_[index], 0});
        }
        if (sharedTables[index] >= 0) {
            Table& table = sharedTables_[sharedTables[index]];
            scopeOffsets_[index] = table.offset;
            unsharedSize_ += table.uses++ > 0 ? table.size : 0;
        }
    }
}

void Coordinates::indexScopes() {
    incidentStarts_.assign(states_.size() + 1, 0);
    for (const int variable : scopes_) {
        ++incidentStarts_[variable + 1];
    }
    std::partial_sum(incidentStarts_.begin(), incidentStarts_.end(), incidentStarts_.begin());
    incident_.resize(scopes_.size());
    std::vector<int> next = incidentStarts_;
    for (int index = 0; index < scopeCount(); ++index) {
        for (const int variable : scope(index)) {
            incident_[next[variable]++] = index;
        }
    }
}

void Coordinates::placeDiagrams() {
    readerStarts_.assign(diagrams_.empty() ? 0 : states_.size() + 1, 0);
    for (int index = 0; index < std::ssize(diagrams_); ++index) {
        auto& [shape, variables, offset, firstLayer] = diagrams_[index];
        offset = allot(shape->arcCount());
        firstLayer = static_cast<int>(layers_.size());
        for (int layer = 0; layer < shape->layerCount(); ++layer) {
            const int labels = shape->layers[layer].labelCount;
            layers_.push_back(
                {index, layer, variables[layer], labels, labelCount_, shape->labels(layer).data()});
            labelCount_ += labels;
            ++readerStarts_[variables[layer] + 1];
        }
    }
    std::partial_sum(readerStarts_.begin(), readerStarts_.end(), readerStarts_.begin());
    readers_.resize(layers_.size());
    std::vector<int> next = readerStarts_;
    for (int layer = 0; layer < std::ssize(layers_); ++layer) {
        readers_[next[layers_[layer].variable]++] = layer;
    }
}

bool Coordinates::findArcs(std::span<const int> assignment, std::vector<int>& arcs) const {
    bool isComplete = true;
    for (const auto& [shape, variables, offset, firstLayer] : diagrams_) {
        int node = 0;
        for (const Layer& layer : layers().subspan(firstLayer, variables.size())) {
            const int arc = shape->follow(node, layer.labels[assignment[layer.variable]]);
            if (arc < 0) {
                isComplete = false;
                break;
            }
            arcs.push_back(offset + arc);
            node = shape->arcs[arc].to;
        }
    }
    return isComplete;
}

int Coordinates::tableCount() const {
    return variableCount() + scopeCount() + static_cast<int>(sharedTables_.size() + layers_.size());
}

Coordinates::Table Coordinates::table(int index) const {
    if (index < variableCount()) {
        return {variableOffsets_[index], states_[index], 1};
    }
    index -= variableCount();
    if (index < scopeCount()) {
        return {scopeOffsets_[index], isShared(index) ? 0 : scopeSizes_[index], 1};
    }
    index -= scopeCount();
    if (index < std::ssize(sharedTables_)) {
        return sharedTables_[index];
    }
    const Layer& layer = layers_[index - sharedTables_.size()];
    const PlacedDiagram& diagram = diagrams_[layer.diagram];
    const int first = diagram.shape->firstArcOf(layer.index);
    return {diagram.offset + first, diagram.shape->firstArcOf(layer.index + 1) - first, 1};
}

std::optional<int> Coordinates::findScope(std::span<const int> sortedVariables) const {
    if (sortedVariables.size() < 2) {
        return std::nullopt;
    }
    const int rarest = std::ranges::min(sortedVariables, {},
                                        [&](int variable) { return scopesOf(variable).size(); });
    for (const int index : scopesOf(rarest)) {
        if (std::ranges::equal(scope(index), sortedVariables)) {
            return index;
        }
    }
    return std::nullopt;
}

} // namespace tightrope
