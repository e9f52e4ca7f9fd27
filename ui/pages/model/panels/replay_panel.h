#pragma once

#include "ui/pages/model/panels/panel.h"

#include <tightrope/inference/explore/replay.h>

class QComboBox;

namespace tightrope::ui {

class ChartView;
class PlaybackBar;

/// Plays a relaxed solver's iterates on the canvas, over its primal and dual curves.
class ReplayPanel : public Panel {
    Q_OBJECT
public:
    explicit ReplayPanel(ModelSession& session);

private:
    void refresh() override;
    void load(Replay replay);
    void showFrame(int index);

    QComboBox* solver_;
    PlaybackBar* playback_;
    ChartView* chart_;
    Replay replay_;
};

} // namespace tightrope::ui
