#include <tightrope/experiment/run/run_record.h>

namespace tightrope {

std::optional<double> figure(const Figures& figures, std::string_view name) {
    const auto found = figures.find(name);
    return found == figures.end() ? std::nullopt : std::optional(found->second);
}

std::optional<int> RunRecord::lastMeasured() const {
    for (int index = static_cast<int>(checkpoints.size()) - 1; index >= 0; --index) {
        if (checkpoints[index].measured()) {
            return index;
        }
    }
    return std::nullopt;
}

} // namespace tightrope
