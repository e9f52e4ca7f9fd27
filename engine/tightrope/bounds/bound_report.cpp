#include <tightrope/bounds/bound_report.h>

#include <algorithm>

namespace tightrope {

bool BoundReport::guarantee() const {
    return std::ranges::all_of(conditions, &BoundCondition::met);
}

std::vector<std::string> BoundReport::unmet() const {
    std::vector<std::string> failures;
    for (const BoundCondition& condition : conditions) {
        if (!condition.met()) {
            failures.push_back(condition.failure);
        }
    }
    return failures;
}

std::string BoundReport::standing() const {
    return std::string(vacuous() ? "vacuous " : "") + (guarantee() ? "guarantee" : "diagnostic");
}

} // namespace tightrope
