#pragma once

#include <optional>
#include <string>
#include <vector>

namespace tightrope {

struct BoundTerm {
    std::string name;  ///< A key for scripts, such as "complexity".
    std::string label; ///< Plain words.
    double value = 0;
};

struct BoundCondition {
    std::string requirement; ///< Such as "B holds for every possible input".
    std::string failure;     ///< Why it does not hold here; empty if it does.

    bool met() const { return failure.empty(); }
};

/// A bound, with all that a reader needs to judge it. The value is never clipped.
struct BoundReport {
    std::string name;              ///< Such as "corollary-1".
    std::string quantity;          ///< What it bounds, in plain words.
    std::string formula;           ///< Plain text.
    double value = 0;              ///< The sum of `terms`.
    std::vector<BoundTerm> terms;  ///< Each at least 0, so that they stack.
    std::vector<BoundTerm> inputs; ///< The numbers that went in: m, d, B and so on.
    std::vector<BoundCondition> conditions;
    /// What is known without any data: 1, or 1/2 for the distance of a binary pairwise model.
    double vacuousFrom = 1;
    std::string remark; ///< A sentence on which examples were counted, if not simply all.

    bool vacuous() const { return value >= vacuousFrom; }
    /// Every condition is met; otherwise the bound is a diagnostic.
    bool guarantee() const;
    /// The failures of the conditions that are not met.
    std::vector<std::string> unmet() const;
    /// "guarantee" or "diagnostic", after "vacuous " if it is.
    std::string standing() const;
};

} // namespace tightrope
