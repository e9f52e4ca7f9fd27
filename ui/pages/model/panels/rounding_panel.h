#pragma once

#include "ui/pages/model/panels/panel.h"

class QCheckBox;
class QComboBox;
class QSpinBox;

namespace tightrope::ui {

class ChartView;
class PlaybackBar;

/// Plays a rounding scheme variable by variable, and sets its error beside Lemma 2's bounds.
class RoundingPanel : public Panel {
    Q_OBJECT
public:
    explicit RoundingPanel(ModelSession& session);

private:
    void refresh() override;
    std::span<const int> reference() const;
    void plot();
    void explain();
    void showDecided(int count);

    QComboBox* scheme_;
    QCheckBox* polish_;
    QSpinBox* seed_;
    QSpinBox* draws_;
    PlaybackBar* playback_;
    ChartView* chart_;
    std::shared_ptr<const Answer> answer_; ///< What was rounded.
    RoundingResult result_;
    std::vector<int> forbiddenSteps_;
};

} // namespace tightrope::ui
