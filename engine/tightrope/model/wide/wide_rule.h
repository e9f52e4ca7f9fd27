#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <variant>
#include <vector>

/// Wide factors are given by a rule and not by a table, so they can hold any number of variables.
/// A rule speaks of its variables by their positions in the factor's scope.
namespace tightrope {

/// The score of an entry that no assignment may use.
inline constexpr double forbidden = -std::numeric_limits<double>::infinity();
/// The cost of breaking a rule that may not be broken.
inline constexpr double hardCost = -forbidden;

/// A whole number for each state of each variable: by position, and then by state.
using StateNumbers = std::vector<std::vector<std::int64_t>>;

/// Scores for a few listed entries, and one score for all the others.
struct SparseTable {
    double otherwise = 0;
    std::vector<int> states;    ///< The listed entries, end to end. None may come twice.
    std::vector<double> scores; ///< One for each listed entry.

    bool operator==(const SparseTable& other) const = default;
};

/// The weights of the chosen states must sum to between `least` and `most`. With weights of 0 and
/// 1 this is a count, and a clause is a count of at least 1.
struct SumRule {
    /// How the cost grows with the distance between the sum and the range.
    enum class Growth { Fixed, Linear, Quadratic };
    /// Every sum, and each end of the range, must be at most this far from 0.
    static constexpr std::int64_t unbounded = std::int64_t{1} << 60;

    StateNumbers weights;
    std::int64_t least = -unbounded;
    std::int64_t most = unbounded;
    double cost = hardCost;
    Growth growth = Growth::Fixed;
    bool isNegated = false; ///< The sum must lie outside the range instead. Its cost cannot grow.

    bool operator==(const SumRule& other) const = default;
};

/// The weights of the chosen states must sum to an even number, or to an odd one.
struct ParityRule {
    StateNumbers weights;
    bool isOdd = false;
    double cost = hardCost;

    bool operator==(const ParityRule& other) const = default;
};

/// No two variables may take states with the same value. A negative value clashes with nothing.
struct AllDifferentRule {
    StateNumbers values;
    double cost = hardCost;
    /// Whether the cost is paid for each pair that clashes, and not for each variable that would
    /// have to change.
    bool chargesPairs = false;

    bool operator==(const AllDifferentRule& other) const = default;
};

/// Limits how many variables take each of some values (global cardinality). The shortage is the
/// total by which the counts fall below their quotas, and the excess the total above them.
struct CardinalityRule {
    struct Quota {
        std::int64_t value;
        int least;
        int most;

        bool operator==(const Quota& other) const = default;
    };

    StateNumbers values;
    std::vector<Quota> quotas; ///< At most one for each value.
    double cost = hardCost;
    /// Whether the cost is paid for the larger of the shortage and the excess, and not their sum.
    bool chargesLarger = false;

    bool operator==(const CardinalityRule& other) const = default;
};

/// Reads the variables' states in the scope's order. The score is that of the best way from a start
/// to an end, and `forbidden` if there is none.
struct Automaton {
    struct Transition {
        int from;
        int state; ///< The state that is read.
        int to;
        double score = 0;

        bool operator==(const Transition& other) const = default;
    };

    std::vector<double> starts; ///< By node: the score of starting there, or `forbidden`.
    std::vector<double> ends;   ///< The same for ending there.
    std::vector<Transition> transitions;

    bool operator==(const Automaton& other) const = default;
};

using WideRule =
    std::variant<SparseTable, SumRule, ParityRule, AllDifferentRule, CardinalityRule, Automaton>;

/// Throws Error unless the rule makes sense for variables with these numbers of states.
void checkRule(const WideRule& rule, std::span<const int> stateCounts);

/// What the rule scores when its variables take these states.
double scoreOf(const WideRule& rule, std::span<const int> states);

/// Every state's own index: the plainest values, or weights.
StateNumbers stateIndices(std::span<const int> stateCounts);

/// Minus the cost, this many times. Even a hard cost is 0 if it is never paid.
inline double charge(double cost, double times) {
    return times > 0 ? 0 - cost * times : 0;
}

} // namespace tightrope
