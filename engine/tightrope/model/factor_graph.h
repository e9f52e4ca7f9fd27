#pragma once

#include <tightrope/model/wide/wide_rule.h>

#include <cstdint>
#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tightrope {

struct WideFactor;

/// One state for each variable.
using Assignment = std::vector<int>;

/// What a factor's table was made from, so that it can be made again when its variables' states
/// change. See editing/presets.h.
struct FactorRule {
    std::string preset;
    double strength = 1; ///< Infinite for a hard rule.
    /// For a preset that counts variables: the state in which each one of the scope counts, or -1
    /// if that state has been removed. If this is empty, every state but the first counts.
    std::vector<int> countedStates;

    bool operator==(const FactorRule& other) const = default;
};

/// Discrete variables, factors that give additive scores over them, and evidence. We maximise.
/// A factor is a table or, if it is *wide*, a rule. A table follows its scope as written, with the
/// last variable changing fastest.
/// Mutators check their arguments, and throw Error with the graph unchanged.
class FactorGraph {
public:
    int addVariable(int states, std::string name = {});
    /// The scope holds distinct variables in any order; an empty one makes a constant.
    /// Each score is finite or `forbidden`.
    int addFactor(std::span<const int> scope, std::span<const double> scores);
    int addFactor(std::initializer_list<int> scope, std::initializer_list<double> scores);
    /// Throws Error if the rule's diagrams would be too large.
    int addWideFactor(std::span<const int> scope, WideRule rule);
    /// A factor that shares the storage of `other`'s table or rule until either is changed.
    int addFactorLike(std::span<const int> scope, int other);
    /// A wide factor with the rule of one in `source`. It shares that one's diagrams if it can.
    int addWideFactorLike(std::span<const int> scope, const FactorGraph& source, int other);
    /// The factor becomes a plain table: it forgets its rule.
    void setScores(int factor, std::span<const double> scores);
    /// The factor becomes wide, and forgets its table or its earlier rule.
    void setWideRule(int factor, WideRule rule);
    /// Only records the rule. applyRule() also fills the table.
    void noteRule(int factor, FactorRule rule);
    /// By factor; plain tables are absent.
    const std::map<int, FactorRule>& rules() const { return rules_; }

    /// A factor that is switched off stays in the model, but scores nothing.
    void setSwitchedOff(int factor, bool isOff);
    bool isSwitchedOff(int factor) const { return switchedOff_.contains(factor); }
    const std::set<int>& switchedOff() const { return switchedOff_; }

    int variableCount() const { return static_cast<int>(states_.size()); }
    int factorCount() const { return static_cast<int>(tableOf_.size()); }
    int states(int variable) const { return states_[variable]; }
    std::span<const int> stateCounts() const { return states_; }
    /// Both spans last until the graph next changes.
    std::span<const int> scope(int factor) const;
    /// Empty for a wide factor.
    std::span<const double> scores(int factor) const;
    bool sharesTable(int factor) const {
        return !isWide(factor) && tables_[tableOf_[factor]].users > 1;
    }
    bool isWide(int factor) const { return tableOf_[factor] < 0; }
    /// Only for a wide factor. Factors that share a rule give the same object.
    const WideRule& wideRule(int factor) const;
    const WideFactor& wideFactor(int factor) const { return *wideFactors_[~tableOf_[factor]]; }
    /// Any factor's table; a wide one's is worked out. Throws if it would be too large.
    std::vector<double> expandedScores(int factor) const;
    /// What one factor, even one that is switched off, gives an assignment of all variables.
    double factorScore(int factor, std::span<const int> assignment) const;
    /// The numbers of states of a scope's variables; throws if the scope is invalid.
    std::vector<int> stateCountsOf(std::span<const int> scope) const;
    /// The entries that a table over `scope` has; throws if the scope is invalid or too large.
    std::int64_t tableSize(std::span<const int> scope) const;
    int maxStates() const;
    int maxArity() const;

    /// Whatever has no name goes by its index: "x3", state "1", factor "f0".
    std::string variableName(int variable) const;
    std::string stateName(int variable, int state) const;
    std::string factorName(int factor) const;
    bool hasVariableName(int variable) const { return variableNames_.contains(variable); }
    bool hasStateNames(int variable) const { return stateNames_.contains(variable); }
    bool hasFactorName(int factor) const { return factorNames_.contains(factor); }
    /// An empty name or list restores the default.
    void setVariableName(int variable, std::string name);
    void setStateNames(int variable, std::vector<std::string> names);
    void setFactorName(int factor, std::string name);
    /// By name, or failing that by index from 0.
    std::optional<int> findVariable(std::string_view name) const;
    std::optional<int> findState(int variable, std::string_view name) const;

    /// Evidence rules states out. Clamping rules out all but one, on top of earlier evidence.
    void setAllowed(int variable, int state, bool allowed);
    void clamp(int variable, int state);
    void clearEvidence(int variable);
    bool isAllowed(int variable, int state) const { return !ruledOut_.contains({variable, state}); }
    /// The one state that evidence leaves, if it leaves just one of several.
    std::optional<int> clampedState(int variable) const;
    /// Pairs of variable and state.
    const std::set<std::pair<int, int>>& ruledOut() const { return ruledOut_; }

    /// If there is one, only assignments that score more are allowed. CFN calls it `mustbe`.
    void setScoreToBeat(std::optional<double> score);
    std::optional<double> scoreToBeat() const { return scoreToBeat_; }

    /// `forbidden` if a factor, the evidence or the score to beat rules the assignment out.
    double score(std::span<const int> assignment) const;

    /// Compares contents, however tables are shared.
    bool operator==(const FactorGraph& other) const;

private:
    struct Table {
        std::int64_t start;
        int size;
        int users;
    };

    void checkVariable(int variable) const;
    void checkState(int variable, int state) const;
    void checkFactor(int factor) const;
    /// Gives the former scores, to be held while an argument may point into them.
    [[nodiscard]] std::shared_ptr<const std::vector<double>> unshareScores();
    int addTable(std::span<const double> scores);
    int addRule(std::shared_ptr<const WideFactor> wide);
    void release(int factor);
    int appendFactor(std::span<const int> scope, int table);

    std::vector<int> states_;
    std::vector<int> scopes_;
    std::vector<int> scopeStarts_{0};
    std::vector<int> tableOf_; ///< For a wide factor, the complement of its place in wideFactors_.
    std::vector<std::shared_ptr<const WideFactor>> wideFactors_;
    std::vector<Table> tables_;
    /// Copies share it until one changes a table, so that a change of evidence copies no scores.
    std::shared_ptr<std::vector<double>> scores_;
    std::int64_t entryCount_ = 0; ///< About how many numbers the solvers will need.
    std::map<int, std::string> variableNames_;
    std::map<int, std::vector<std::string>> stateNames_;
    std::map<int, std::string> factorNames_;
    std::map<int, FactorRule> rules_;
    std::set<int> switchedOff_;
    std::set<std::pair<int, int>> ruledOut_;
    std::optional<double> scoreToBeat_;
};

/// A table with fewer entries than this is too small for the solvers to gain by sharing it.
inline constexpr int leastSharedTable = 64;

} // namespace tightrope
