#pragma once

#include <optional>
#include <span>
#include <vector>

namespace tightrope {

/// The axes of the local polytope. Scores (theta) and marginals (mu) are both flat arrays of
/// size() doubles: every variable's states, then one table for each scope, last variable fastest.
/// A scope is a distinct set of two or more variables, in increasing order.
class Coordinates {
public:
    /// Scope s is variables[starts[s]] up to variables[starts[s + 1]], and keeps its number.
    Coordinates(std::vector<int> states, std::vector<int> variables, std::vector<int> starts);
    Coordinates(std::vector<int> states, const std::vector<std::vector<int>>& scopes);

    int size() const { return scopeOffsets_.back(); }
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
    int scopeSize(int index) const { return scopeOffsets_[index + 1] - scopeOffsets_[index]; }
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

    /// One variable's part of a flat array.
    std::span<const double> ofVariable(std::span<const double> values, int variable) const {
        return values.subspan(variableOffsets_[variable], states_[variable]);
    }
    /// One scope's part of a flat array.
    std::span<const double> ofScope(std::span<const double> values, int index) const {
        return values.subspan(scopeOffsets_[index], scopeSize(index));
    }

    bool isPairwise() const { return scopes_.size() == 2 * static_cast<std::size_t>(scopeCount()); }
    /// No variable has more than two states.
    bool isBinary() const { return maxStates_ <= 2; }
    int maxStates() const { return maxStates_; }

    bool operator==(const Coordinates& other) const = default;

private:
    void index();

    std::vector<int> states_;
    std::vector<int> scopes_;
    std::vector<int> scopeStarts_;
    std::vector<int> variableOffsets_;
    std::vector<int> scopeOffsets_;
    std::vector<int> incident_;
    std::vector<int> incidentStarts_;
    int maxStates_ = 0;
};

} // namespace tightrope
