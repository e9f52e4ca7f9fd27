#include <tightrope/experiment/tuning/criteria.h>

#include <tightrope/core/catalogue.h>

#include <array>

namespace tightrope {

std::span<const Criterion> criteria() {
    constexpr bool lower = false;
    constexpr bool higher = true;
    constexpr bool full = true;
    static constexpr auto all = std::to_array<Criterion>({
        {"hamming", lower},
        {"accuracy", higher},
        {"subset_accuracy", higher},
        {"micro_f1", higher},
        {"macro_f1", higher},
        {"precision", higher},
        {"recall", higher},
        {"entity_f1", higher},
        {"entity_precision", higher},
        {"entity_recall", higher},
        {"hinge", lower},
        {"ramp", lower},
        {"l1", lower},
        {"integral_share", higher},
        {"distance_upper", lower, full},
        {"approximate_distortion", lower},
        {"exact_distortion", lower, full},
    });
    return all;
}

const Criterion& findCriterion(std::string_view name) {
    constexpr std::string_view prefix = "test.";
    return entryNamed(criteria(), name.substr(name.starts_with(prefix) ? prefix.size() : 0),
                      "figure to choose by called");
}

const Criterion& defaultCriterion(const std::function<bool(const std::string&)>& isMeasured) {
    const Criterion& entities = findCriterion("entity_f1");
    return isMeasured(entities.heldOutName()) ? entities : findCriterion("hamming");
}

} // namespace tightrope
