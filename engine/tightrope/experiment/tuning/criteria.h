#pragma once

#include <tightrope/learning/figures.h>

#include <functional>

namespace tightrope {

/// A figure of held-out data by which one setting may be preferred to another.
struct Criterion {
    std::string_view name; ///< Without "test.".
    bool higherIsBetter = false;
    bool needsExactAnswers = false; ///< Whether only a full measurement gives it.

    std::string heldOutName() const { return "test." + std::string(name); }
    bool prefers(double a, double b) const { return higherIsBetter ? a > b : a < b; }
};

std::span<const Criterion> criteria();
/// Takes a name with or without "test.". Throws Error, listing the choices.
const Criterion& findCriterion(std::string_view name);
/// Entity F1 if `isMeasured` says so of its held-out name, and otherwise the error.
const Criterion& defaultCriterion(const std::function<bool(const std::string&)>& isMeasured);

} // namespace tightrope
