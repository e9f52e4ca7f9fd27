#pragma once

#include "ui/pages/model/panels/panel.h"

#include <tightrope/inference/tightening/tightening.h>

class QListWidget;
class QPushButton;

namespace tightrope::ui {

class ChartView;

/// Lists what holds the fractions up, adds it to the model as tightening, and plots the bound.
class WhyPanel : public Panel {
    Q_OBJECT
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
    void noteBound();
    void plotBounds();
    void enableButtons();

    QListWidget* list_;
    ChartView* chart_;
    QPushButton* one_;
    QPushButton* all_;
    QPushButton* none_;
    std::vector<Obstruction> obstructions_;
    bool searched_ = false;
    bool tightenWhenFound_ = false;
    std::shared_ptr<const FactorGraph> stepsOf_;
    std::vector<Step> steps_;
    JobRunner tightenJob_;
};

} // namespace tightrope::ui
