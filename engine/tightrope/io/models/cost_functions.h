#pragma once

#include <tightrope/io/models/writing.h>

#include <functional>

/// A model as the cost functions that toulbar2 knows, for the writers of CFN and WCSP.
namespace tightrope {

/// One word among a function's parameters. A double is a score, to be written as a cost.
using ParameterValue = std::variant<std::int64_t, double, std::string_view>;

struct NamedFunction {
    struct Parameter {
        std::string_view tag;
        std::vector<ParameterValue> values;
        int width = 0;         ///< Of the tuples in a list; 0 if it is a single value.
        bool isCounted = true; ///< Whether WCSP gives the number of tuples first.
        int uses = 1;          ///< How many of its scores an assignment gets, if it has any.
    };

    std::string_view type;
    std::vector<Parameter> parameters;
};

struct CostFunction {
    /// The factor's own table, or its rule's, as scoresForSortedScope() gives it.
    struct FullTable {};

    int factor;
    std::vector<int> scope;
    std::variant<FullTable, SparseTable, NamedFunction> form;
    /// The first function with the same table, which may be this one.
    int original;
};

/// The scores of a factor's functions add up to its own. Most factors need only one.
std::vector<CostFunction> costFunctions(const FactorGraph& graph, WritingPace& pace,
                                        Written& written);

/// Turns scores into whole numbers of a decimal unit, as toulbar2 holds them.
class DecimalUnit {
public:
    /// The largest unit, with at least `least` decimals, that loses no digit of any score or of
    /// `bound`; or failing that the smallest in which `largest` has at most `digits` digits. Warns
    /// if scores are rounded, and throws Error if they would be lost.
    DecimalUnit(const FactorGraph& graph, std::span<const CostFunction> functions, double bound,
                double largest, int digits, double least, WritingPace& pace, Written& written);

    int decimals() const { return decimals_; }
    bool isExact() const { return isExact_; }
    /// With no more decimals than it needs.
    std::string text(double number) const;
    std::int64_t units(double number) const;

private:
    int decimals_ = 0;
    bool isExact_ = true;
};

} // namespace tightrope
