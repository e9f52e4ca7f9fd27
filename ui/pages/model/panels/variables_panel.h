#pragma once

#include "ui/pages/model/panels/panel.h"

class QTableView;

namespace tightrope::ui {

/// Every variable's answers in a sortable table, the most fractional first.
class VariablesPanel : public Panel {
    Q_OBJECT
public:
    explicit VariablesPanel(ModelSession& session);

signals:
    void variableChosen(int variable);

private:
    class Model;

    void refresh() override;
    void showSelection();

    Model* model_;
    QTableView* table_;
    QLabel* hint_;
    bool linking_ = false;
};

} // namespace tightrope::ui
