#pragma once

#include "ui/pages/model/panels/panel.h"
#include "ui/support/controls.h"
#include "ui/views/charts/chart_view.h"
#include "ui/views/playback_bar.h"

#include <tightrope/inference/explore/replay.h>

namespace tightrope::ui {

/// Plays a relaxed solver's iterates on the canvas, over its primal and dual curves.
class ReplayPanel : public Panel {
public:
    explicit ReplayPanel(ModelSession& session);

private:
    void refresh() override;
    void load(Replay replay);
    void showFrame(int index);

    QComboBox* solver_ = choiceBox(Tr::tr("Solver to replay"));
    PlaybackBar* playback_ = new PlaybackBar;
    ChartView* chart_ = new ChartView;
    Replay replay_;
    double offset_ = 0; ///< Taken out of its scores.
    std::string followed_;
};

} // namespace tightrope::ui
