#pragma once

#include "ui/pages/run/panels/run_panel.h"

class QComboBox;
class QLabel;

namespace tightrope::ui {

class PlaybackBar;

/// Scrubs or replays a run's checkpoints, and picks the time axis and the split for every panel.
class CheckpointBar : public RunPanel {
public:
    explicit CheckpointBar(RunFocus& focus);

private:
    void refresh() override;

    PlaybackBar* playback_;
    QLabel* position_;
    QComboBox* split_;
};

} // namespace tightrope::ui
