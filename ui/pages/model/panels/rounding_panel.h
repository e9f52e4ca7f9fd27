#pragma once

#include "ui/pages/model/panels/panel.h"
#include "ui/support/controls.h"
#include "ui/views/charts/chart_view.h"
#include "ui/views/playback_bar.h"

namespace tightrope::ui {

/// Chooses the model's rounding, plays it variable by variable, and sets its error beside Lemma 2's
/// bounds.
class RoundingPanel : public Panel {
public:
    explicit RoundingPanel(ModelSession& session);

private:
    void choose();
    void refresh() override;
    const RoundingResult& result() const { return *answer_->analysis.rounded; }
    std::span<const int> reference() const;
    void plot();
    void explain();
    void showDecided(int count);

    QComboBox* scheme_ = choiceBox(Tr::tr("Rounding scheme"));
    QCheckBox* polish_ = new QCheckBox(Tr::tr("Polish"));
    QSpinBox* seed_ = wholeBox(Tr::tr("Rounding seed"), 0, 9999, 0);
    QSpinBox* draws_;
    PlaybackBar* playback_ = new PlaybackBar;
    ChartView* chart_ = new ChartView;
    std::shared_ptr<const Answer> answer_; ///< What was rounded.
};

} // namespace tightrope::ui
