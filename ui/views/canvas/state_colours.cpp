#include "ui/views/canvas/state_colours.h"

#include "ui/support/labels.h"

#include <algorithm>
#include <ranges>
#include <unordered_map>

namespace tightrope::ui {

StateColours::StateColours(const FactorGraph& graph) : count_(graph.maxStates()) {
    constexpr int mostDistinguishable = 12;
    const auto variables = std::views::iota(0, graph.variableCount());
    if (std::ranges::none_of(variables, [&](int each) { return graph.hasStateNames(each); })) {
        return;
    }
    std::unordered_map<std::string, int> known;
    for (const int variable : variables) {
        starts_.push_back(static_cast<int>(series_.size()));
        for (int state = 0; state < graph.states(variable); ++state) {
            const auto [entry, isNew] =
                known.try_emplace(graph.stateName(variable, state), static_cast<int>(known.size()));
            if (isNew) {
                names_ << toQt(entry->first);
            }
            series_.push_back(entry->second);
            shared_ = shared_ && entry->second == state;
            if (names_.size() > std::max(count_, mostDistinguishable)) {
                series_.clear();
                names_.clear();
                shared_ = false;
                return;
            }
        }
    }
    count_ = static_cast<int>(names_.size());
}

QString StateColours::seriesName(int series) const {
    return !names_.isEmpty() ? names_[series]
           : shared_         ? QString::number(series)
                             : Tr::tr("state %1").arg(series);
}

} // namespace tightrope::ui
