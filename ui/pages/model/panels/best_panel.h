#pragma once

#include "ui/pages/model/panels/panel.h"
#include "ui/support/controls.h"
#include "ui/views/tables/result_table.h"

namespace tightrope::ui {

/// Lists the K best assignments, and shows the chosen one on the canvas.
class BestPanel : public Panel {
public:
    explicit BestPanel(ModelSession& session);

    bool holdsWork() const override {
        return !isOutdated() && (lastingJob_.busy() || !assignments_.empty());
    }

private:
    Assignment provenBest() const;
    void refresh() override;
    /// `behind` says how much less than the first each one scores.
    void list(BestAssignments best, const std::vector<double>& behind);
    void showChosen();

    QSpinBox* count_ = wholeBox(Tr::tr("How many assignments"), 1, 1000, 10);
    ResultTable* table_ = new ResultTable;
    std::vector<ScoredAssignment> assignments_;
    bool countIsNew_ = false; ///< Otherwise the list that the project keeps will do.
    Assignment first_;        ///< The page's exact answer, which leads any that tie with it.
};

} // namespace tightrope::ui
