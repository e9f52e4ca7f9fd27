#pragma once

#include "ui/model/panels/panel.h"

class QSpinBox;
class QTableWidget;

namespace tightrope::ui {

/// Lists the K best assignments, and shows the chosen one on the canvas.
class BestPanel : public Panel {
    Q_OBJECT
public:
    explicit BestPanel(ModelSession& session);

private:
    void refresh() override;
    void list(BestAssignments best);
    void showChosen();

    QSpinBox* count_;
    QTableWidget* table_;
    std::vector<ScoredAssignment> assignments_;
};

} // namespace tightrope::ui
