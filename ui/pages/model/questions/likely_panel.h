#pragma once

#include "ui/pages/model/panels/panel.h"
#include "ui/support/controls.h"
#include "ui/views/tables/result_table.h"

namespace tightrope::ui {

/// Each state's probability beside its relaxed marginal, with ln Z and the chances of the evidence
/// and of the best assignment.
class LikelyPanel : public Panel {
public:
    explicit LikelyPanel(ModelSession& session);

private:
    void refresh() override;

    QFormLayout* form_;
    QLabel* heading_ = headingLabel({});
    std::array<QLabel*, 3> figures_{plainLabel(), plainLabel(), plainLabel()};
    QPushButton* again_;
    ResultTable* table_ = new ResultTable;
};

} // namespace tightrope::ui
