#pragma once

#include "ui/pages/model/questions/comparison.h"
#include "ui/support/controls.h"

namespace tightrope::ui {

/// Compares any two of: the model now, the earlier answer, the model without its tightening or
/// with all that can be found, and the scenarios. It can show the two in the canvas's place.
class ComparisonView : public LiveWidget {
public:
    explicit ComparisonView(ModelSession& session);

protected:
    void showEvent(QShowEvent* event) override;

private:
    /// A case, or the model that has yet to be solved for it.
    struct Side {
        Case solved;
        ProjectModel model;
        bool wantsTightening = false;
    };

    void refresh() override;
    void suspend() override;
    void offerCases();
    /// Nothing if there is no such answer yet.
    std::optional<Side> sideAt(int place) const;
    static Case solve(Side side, const RunControl& control);
    void present(Comparison comparison);
    /// Scrolls to the first selected variable that differs.
    void findSelection();
    void showSides();

    ModelSession& session_;
    std::array<QComboBox*, 2> cases_{choiceBox(Tr::tr("First case")),
                                     choiceBox(Tr::tr("Second case"))};
    QComboBox* aspect_ = choiceBox(Tr::tr("What to compare"));
    QCheckBox* sideBySide_ = new QCheckBox(Tr::tr("Side by side"));
    QLabel* sentence_ = wrappingLabel();
    ResultTable* table_ = new ResultTable;
    std::map<int, Case> solved_; ///< By their places in the lists of cases.
    std::vector<int> variables_;
    std::vector<PicturedAnswer> sides_;
};

} // namespace tightrope::ui
