#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace tightrope {

struct Diagram;

/// The axes of the local polytope. Scores (theta) and marginals (mu) are both flat arrays of
/// size() doubles, so that a score is a dot product. They hold, in this order:
///  - every variable's states;
///  - one table for each scope, last variable fastest. A scope is a distinct set of two or more
///    variables, in increasing order;
///  - the tables that several scopes share. Marginals there are summed over those scopes;
///  - the arcs of every diagram. Marginals there are a flow from its root to its sink.
class Coordinates {
public:
    /// A diagram of a wide factor, over two or more variables.
    struct PlacedDiagram {
        std::shared_ptr<const Diagram> shape;
        std::vector<int> variables; ///< By layer.
        int offset = 0;             ///< Of its first arc.
        int firstLayer = 0;         ///< Among the layers of all diagrams.

        bool operator==(const PlacedDiagram& other) const = default;
    };
    struct Layer {
        int diagram;
        int index; ///< Within its diagram.
        int variable;
        int labelCount;
        int labelOffset;   ///< Among the labels of all layers.
        const int* labels; ///< By state.

        bool operator==(const Layer& other) const = default;
    };
    /// A run of coordinates, of which every assignment takes one entry for each use.
    struct Table {
        int offset;
        int size;
        int uses;

        bool operator==(const Table& other) const = default;
    };

    /// Scope s is variables[starts[s]] up to variables[starts[s + 1]], and keeps its number.
    /// If given, `sharedTables` has for each scope a shared table's number, or -1. Those are
    /// numbered in order of first use.
    Coordinates(std::vector<int> states, std::vector<int> variables, std::vector<int> starts,
                std::span<const int> sharedTables = {}, std::vector<PlacedDiagram> diagrams = {});
    Coordinates(std::vector<int> states, const std::vector<std::vector<int>>& scopes);

    int size() const { return size_; }
    /// What size() would be if nothing were shared: a measure of the work in one pass.
    double unsharedSize() const { return unsharedSize_; }
    int variableCount() const { return static_cast<int>(states_.size()); }
    int states(int variable) const { return states_[variable]; }
    const std::vector<int>& stateCounts() const { return states_; }
    int variableOffset(int variable) const { return variableOffsets_[variable]; }
    /// The length of the leading part that holds the variables' states.
    int variableEntries() const { return variableOffsets_.back(); }

    int scopeCount() const { return static_cast<int>(scopeStarts_.size()) - 1; }
    std::span<const int> scope(int index) const {
        return {scopes_.data() + scopeStarts_[index], scopes_.data() + scopeStarts_[index + 1]};
    }
    int scopeOffset(int index) const { return scopeOffsets_[index]; }
    int scopeSize(int index) const { return scopeSizes_[index]; }
    bool isShared(int index) const { return scopeOffsets_[index] >= ownEntries_; }
    std::span<const Table> sharedTables() const { return sharedTables_; }
    /// The scopes that hold a variable, in increasing order.
    std::span<const int> scopesOf(int variable) const {
        return {incident_.data() + incidentStarts_[variable],
                incident_.data() + incidentStarts_[variable + 1]};
    }
    std::optional<int> findScope(std::span<const int> sortedVariables) const;
    /// The coordinate that an assignment of all variables takes within a scope's table.
    int entry(int index, std::span<const int> assignment) const {
        int within = 0;
        for (const int variable : scope(index)) {
            within = within * states_[variable] + assignment[variable];
        }
        return scopeOffsets_[index] + within;
    }

    std::span<const PlacedDiagram> diagrams() const { return diagrams_; }
    std::span<const Layer> layers() const { return layers_; }
    std::span<const Layer> layersIn(int diagram) const {
        return layers().subspan(diagrams_[diagram].firstLayer, diagrams_[diagram].variables.size());
    }
    /// The layers that read a variable, in increasing order.
    std::span<const int> layersOf(int variable) const {
        return layers_.empty() ? std::span<const int>()
                               : std::span(readers_.data() + readerStarts_[variable],
                                           readers_.data() + readerStarts_[variable + 1]);
    }
    int labelCount() const { return labelCount_; }
    /// The coordinates of the arcs that an assignment takes in every diagram. False if one of the
    /// diagrams has no path for it.
    bool findArcs(std::span<const int> assignment, std::vector<int>& arcs) const;

    /// Each variable's states, each scope's table unless it is shared, each shared table, and each
    /// layer's arcs.
    int tableCount() const;
    /// A shared scope's place in the count holds an empty table.
    Table table(int index) const;

    /// One variable's part of a flat array.
    std::span<const double> ofVariable(std::span<const double> values, int variable) const {
        return values.subspan(variableOffsets_[variable], states_[variable]);
    }
    /// One scope's part of a flat array. For marginals use jointOf(), which allows for sharing.
    std::span<const double> ofScope(std::span<const double> values, int index) const {
        return values.subspan(scopeOffsets_[index], scopeSize(index));
    }

    /// Every scope has its own table, and there are no diagrams.
    bool isPlain() const { return ownEntries_ == size_; }
    /// Every scope has two variables. There may be diagrams besides.
    bool isPairwise() const { return scopes_.size() == 2 * static_cast<std::size_t>(scopeCount()); }
    /// No variable has more than two states.
    bool isBinary() const { return maxStates_ <= 2; }
    int maxStates() const { return maxStates_; }

    bool operator==(const Coordinates& other) const = default;

private:
    int allot(double entries);
    void placeScopes(std::span<const int> sharedTables);
    void indexScopes();
    void placeDiagrams();

    std::vector<int> states_;
    std::vector<int> scopes_;
    std::vector<int> scopeStarts_;
    std::vector<int> variableOffsets_;
    std::vector<int> scopeOffsets_;
    std::vector<int> scopeSizes_;
    std::vector<Table> sharedTables_;
    std::vector<int> incident_;
    std::vector<int> incidentStarts_;
    std::vector<PlacedDiagram> diagrams_;
    std::vector<Layer> layers_;
    std::vector<int> readers_;
    std::vector<int> readerStarts_;
    int labelCount_ = 0;
    int ownEntries_ = 0; ///< Where the shared tables begin.
    int size_ = 0;
    double unsharedSize_ = 0;
    int maxStates_ = 0;
};

} // namespace tightrope
