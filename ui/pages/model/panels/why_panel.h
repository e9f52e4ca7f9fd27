#pragma once

#include "ui/pages/model/panels/panel.h"
#include "ui/support/controls.h"
#include "ui/views/charts/chart_view.h"

#include <tightrope/inference/tightening/tightening.h>

#include <QListWidget>
#include <QTextBrowser>

namespace tightrope::ui {

/// Lists what holds the fractions up, adds it to the model as tightening, and plots the bound.
class WhyPanel : public Panel {
public:
    explicit WhyPanel(ModelSession& session);

    void highlightChosen();
    /// The chosen obstruction, or the most promising one as soon as it is known.
    void tightenOne();
    void tightenAll();
    void removeTightening();

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct Step {
        std::size_t clusters;
        double bound;
    };

    void refresh() override;
    void list(std::vector<Obstruction> obstructions);
    void showChosen();
    void noteBound();
    void plotBounds();
    void enableButtons();

    QListWidget* list_ = new QListWidget;
    QTextBrowser* law_ = new QTextBrowser;
    ChartView* chart_ = new ChartView;
    QPushButton* one_ = new QPushButton(Tr::tr("Tighten this"));
    QPushButton* all_ = new QPushButton(Tr::tr("Tighten all"));
    QPushButton* none_ = new QPushButton(Tr::tr("Remove tightening"));
    std::vector<Obstruction> obstructions_;
    bool searched_ = false;
    bool tightenWhenFound_ = false;
    std::shared_ptr<const FactorGraph> stepsOf_;
    std::vector<Step> steps_;
    JobRunner tightenJob_;
    JobRunner lawJob_;
};

} // namespace tightrope::ui
