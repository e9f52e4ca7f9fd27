#pragma once

#include <tightrope/model/factor_graph.h>

namespace tightrope {

/// The factor's own name, or else its rule in words, such as "At most one on Monday".
std::string factorTitle(const FactorGraph& graph, int factor);
/// Empty for a plain table.
std::string ruleInWords(const FactorGraph& graph, int factor);
/// "a, b, c and 40 more".
std::string namesInBrief(const FactorGraph& graph, std::span<const int> variables);

struct FactorMark {
    std::string_view symbol;
    bool hollow = false;     ///< It keeps states apart.
    bool needsWords = false; ///< The symbol leaves part of the rule unsaid.
};

/// A plain table has = or ≠ only if every pair of equal states scores above, or below, all others.
FactorMark markOf(const FactorGraph& graph, int factor);

/// Its best score minus its worst, roughly so for a wide factor; infinite if it forbids anything.
double spreadOf(const FactorGraph& graph, int factor);

} // namespace tightrope
