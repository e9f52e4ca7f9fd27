#pragma once

#include "ui/pages/model/panels/panel.h"
#include "ui/pages/model/questions/state_rows.h"
#include "ui/support/controls.h"
#include "ui/views/tables/result_table.h"

namespace tightrope::ui {

/// What each state would cost. For the chosen one: the best assignment that takes it, on the
/// canvas, with what has to move and which factors pay.
class WhyNotPanel : public Panel {
public:
    explicit WhyNotPanel(ModelSession& session);

    /// Chooses the state's row, if it is listed.
    void explain(int variable, int state);

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct Alternative;

    void refresh() override;
    void suspend() override;
    void openChosen();
    static Alternative findAlternative(const Answer& answer, int variable, int state,
                                       const RunControl& control);
    void present(Alternative alternative);

    ResultTable* costs_ = new ResultTable;
    QLabel* sentence_ = wrappingLabel();
    QPushButton* try_;
    ResultTable* moves_ = new ResultTable;
    ResultTable* points_ = new ResultTable;
    StateRows rows_;
    std::optional<std::pair<int, int>> chosen_; ///< A variable and its state.
    SharedAnswer explained_;                    ///< The answer that `chosen_` is set against.
};

} // namespace tightrope::ui
