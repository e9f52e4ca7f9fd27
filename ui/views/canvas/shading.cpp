#include "ui/views/canvas/shading.h"

#include <array>

namespace tightrope::ui {

QString Shading::signOf(Mark mark) {
    constexpr std::array signs{"", "≠", "×", "→", "!", "✓", "~", "?", "!"};
    return signs.at(static_cast<std::size_t>(mark));
}

Shading Shading::ofAssignment(const FactorGraph& graph, std::span<const int> assignment,
                              const QString& caption) {
    Shading shading{.caption = caption, .statesInColour = true};
    for (int variable = 0; variable < std::ssize(assignment); ++variable) {
        const std::size_t start = shading.marginals.size();
        shading.marginals.resize(start + graph.states(variable));
        shading.marginals[start + assignment[variable]] = 1;
    }
    return shading;
}

void Shading::markDifferences(std::span<const int> first, std::span<const int> second) {
    if (first.size() == second.size()) {
        marks.resize(first.size());
        for (std::size_t variable = 0; variable < first.size(); ++variable) {
            marks[variable] = first[variable] == second[variable] ? Mark::None : Mark::Differs;
        }
    }
}

} // namespace tightrope::ui
