#pragma once

#include <algorithm>
#include <vector>

namespace tightrope::ui {

/// The variables that the canvas zooms to. The rest are dimmed, or left out.
struct Spotlight {
    std::vector<int> variables; ///< In rising order. With none, the whole model is shown.
    bool alone = false;

    bool dims(int variable) const {
        return !variables.empty() && !std::ranges::binary_search(variables, variable);
    }
    bool hides(int variable) const { return alone && dims(variable); }
    bool operator==(const Spotlight& other) const = default;
};

} // namespace tightrope::ui
