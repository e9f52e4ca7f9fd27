#include "ui/pages/model/questions/state_rows.h"

#include "ui/support/translation.h"

namespace tightrope::ui {

StateRows::StateRows(const ModelSession& session, int mostStates) {
    const FactorGraph& graph = session.graph();
    const std::vector<int>& selected = session.selection().variables;
    const int wanted = selected.empty() ? graph.variableCount() : static_cast<int>(selected.size());
    for (int index = 0; index < wanted; ++index) {
        const int variable = selected.empty() ? index : selected[index];
        if (index > 0 && std::ssize(states) + graph.states(variable) > mostStates) {
            remark =
                Tr::tr("Only the first %L1 of %L2 variables are listed. Select others to see them.")
                    .arg(index)
                    .arg(wanted);
            return;
        }
        variables.push_back(variable);
        for (int state = 0; state < graph.states(variable); ++state) {
            states.emplace_back(variable, state);
        }
    }
}

} // namespace tightrope::ui
