#pragma once

#include "ui/pages/model/panels/panel.h"
#include "ui/views/tables/result_table.h"

class QSpinBox;

namespace tightrope::ui {

/// Lists the K best assignments, and shows the chosen one on the canvas.
class BestPanel : public Panel {
    Q_OBJECT
public:
    explicit BestPanel(ModelSession& session);

private:
    void refresh() override;
    /// `behind` says how much less than the first each one scores.
    void list(BestAssignments best, const std::vector<double>& behind);
    void showChosen();

    QSpinBox* count_;
    ResultTable* table_;
    std::vector<ScoredAssignment> assignments_;
};

} // namespace tightrope::ui
