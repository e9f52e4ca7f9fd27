#pragma once

#include "ui/pages/model/panels/panel.h"
#include "ui/views/tables/result_table.h"

#include <tightrope/inference/explore/solver_comparison.h>

class QComboBox;
class QSpinBox;

namespace tightrope::ui {

/// Chooses the solvers that answer for this page, and runs all of them side by side.
class SolversPanel : public Panel {
public:
    explicit SolversPanel(ModelSession& session);

private:
    void refresh() override;
    void choose();
    void compare();
    void addRow(const SolverTrial& trial);

    QComboBox* relaxed_;
    QComboBox* exact_;
    QSpinBox* seconds_;
    ResultTable* table_ = new ResultTable;
};

} // namespace tightrope::ui
