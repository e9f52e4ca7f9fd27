#pragma once

#include <tightrope/io/model_files.h>
#include <tightrope/io/text/tokens.h>

#include <cmath>

/// What the model formats have in common.
namespace tightrope {

/// Reads in whatever format the file has.
LoadedModel readModelFrom(Source& source);

/// Only one-state variables can fill a scope this long within the limit on table entries.
inline constexpr std::int64_t longestScope = 1000;

/// Adds up the states and the tables that a file declares, so that it is refused before any of them
/// is allocated.
class TableBudget {
public:
    /// Full tables spell out every entry, so a file that is too short for them fails as it is read.
    enum class Tables { Full, Sparse };

    TableBudget(const Source& source, Tables tables) : source_(source), tables_(tables) {}

    /// For a count from a file, which may not fit an int. Returns the new variable.
    int addVariable(FactorGraph& graph, std::int64_t states, std::string_view place);
    /// Checks the scope, and returns the size of its table.
    std::int64_t add(const FactorGraph& graph, std::span<const int> scope, std::string_view place);
    /// Whether a table that need not be full may be. Half of the budget is kept for those that
    /// must.
    bool canSpare(double entries) const;
    /// For the numbers that a rule holds, one for each state.
    void addRule(std::span<const int> stateCounts, std::string_view place);
    /// These two add a factor, and count the diagrams that it needs. `name` is for messages.
    int addWideFactor(FactorGraph& graph, std::span<const int> scope, WideRule rule,
                      std::string_view place, std::string_view name);
    int addLike(FactorGraph& graph, std::span<const int> scope, int other, std::string_view place);

private:
    void spendArcs(const FactorGraph& graph, int factor, std::string_view place);
    void spend(std::int64_t entries, bool implied, std::string_view place);

    const Source& source_;
    Tables tables_;
    std::int64_t entries_ = 0;
    std::int64_t implied_ = 0;
    std::int64_t arcs_ = 0;
};

inline bool isProbability(double entry) {
    return entry >= 0 && std::isfinite(entry);
}

/// The logarithm of a table's entry, which must be finite and not negative.
double scoreOfProbability(const Source& source, std::string_view place, double entry);

/// How well a table of conditional probabilities sums to 1 over a child with so many states.
struct ChildSums {
    bool whenFastest;
    bool whenSlowest;
};
ChildSums childSums(std::span<const double> scores, int states);

/// Passes over words after a model's last table, and refuses numbers: they mean that the file
/// holds more than it counted.
void finishTables(Source& source, Tokens& tokens);

} // namespace tightrope
