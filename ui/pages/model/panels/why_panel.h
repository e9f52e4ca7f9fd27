#pragma once

#include "ui/pages/model/panels/bound_history.h"
#include "ui/pages/model/panels/panel.h"
#include "ui/support/controls.h"
#include "ui/views/charts/chart_view.h"

#include <tightrope/inference/explore/broken_law.h>
#include <tightrope/inference/tightening/tightening.h>

#include <QListWidget>
#include <QTextBrowser>

namespace tightrope::ui {

/// Lists what holds the fractions up, adds it to the model as tightening, and plots the bound.
/// For an infeasible model, it shows the conflict.
class WhyPanel : public Panel {
public:
    explicit WhyPanel(ModelSession& session);

    void highlightChosen();
    /// The chosen obstruction, or the most promising one as soon as it is known.
    void tightenOne();
    void tightenAll();
    bool holdsWork() const override { return tightenJob_.busy(); }

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh() override;
    void list(std::vector<Obstruction> obstructions, std::vector<MixedRule> mixed);
    void zoomTo(int row);
    void showChosen();
    void plotBounds();
    void enableButtons();

    QWidget* looseness_;
    QWidget* conflict_;
    QListWidget* list_ = new QListWidget;
    QTextBrowser* law_ = new QTextBrowser;
    ChartView* chart_ = new ChartView;
    QPushButton* one_ = new QPushButton(Tr::tr("Tighten this"));
    QPushButton* all_ = new QPushButton(Tr::tr("Tighten all"));
    QPushButton* none_ = new QPushButton(Tr::tr("Remove tightening"));
    std::vector<Obstruction> obstructions_;
    std::vector<MixedRule> mixed_; ///< Listed after them.
    bool searched_ = false;
    bool tightenWhenFound_ = false;
    BoundHistory history_;
    JobRunner tightenJob_;
    JobRunner lawJob_;
};

} // namespace tightrope::ui
