#pragma once

#include <tightrope/model/factor_graph.h>

namespace tightrope {

/// What edits do to each kind of wide rule.

/// Null for the kinds whose scores are listed one by one.
double* costOf(WideRule& rule);
const double* costOf(const WideRule& rule);

/// A hard rule stays hard. The scale may not be negative.
WideRule scaledRule(WideRule rule, double scale);

/// What one variable of a new scope was in the old one.
struct FormerPlace {
    int position = -1;       ///< -1 if it is new to the factor.
    std::vector<int> states; ///< What each of its states was; -1 for a new one.
};

/// A wide factor's rule, for a scope of another graph. A new state weighs nothing, and has the
/// value of the states that share its name. Listed entries and automata know nothing of new states,
/// and throw Error for new variables.
WideRule carriedRule(const FactorGraph& from, int factor, const FactorGraph& to,
                     std::span<const int> scope, std::span<const FormerPlace> places);

/// A rule in which some variables are held at their states, up to a constant.
struct FoldedRule {
    WideRule rule; ///< Over the others.
    std::vector<std::vector<double>>
        scores; ///< What each of their states scores besides; may be empty.
};

bool canFold(const WideRule& rule);
/// `held` has a state for each position, or -1 where the variable stays.
FoldedRule foldedRule(const WideRule& rule, std::span<const int> held);

} // namespace tightrope
