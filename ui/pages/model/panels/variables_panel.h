#pragma once

#include "ui/pages/model/panels/panel.h"
#include "ui/support/labels.h"

#include <QTableView>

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
    QTableView* table_ = new QTableView;
    QLabel* hint_ = hintLabel(
        Tr::tr("Each variable's answers will be listed here, the most fractional first."));
    bool linking_ = false;
};

} // namespace tightrope::ui
