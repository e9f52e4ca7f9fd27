#pragma once

#include "ui/pages/model/model_session.h"

namespace tightrope::ui {

/// The states that a table lists: those of the selected variables, or else of all, as far as they
/// fit a limit.
struct StateRows {
    std::vector<int> variables;
    std::vector<std::pair<int, int>> states; ///< Pairs of variable and state.
    QString remark;                          ///< Says what is left out, if anything.

    StateRows() = default;
    StateRows(const ModelSession& session, int mostStates);
};

} // namespace tightrope::ui
