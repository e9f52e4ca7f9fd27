#pragma once

#include "ui/pages/run/panels/run_panel.h"
#include "ui/support/controls.h"
#include "ui/views/playback_bar.h"

namespace tightrope::ui {

/// Scrubs or replays a run's checkpoints, and picks the time axis and the split for every panel.
class CheckpointBar : public RunPanel {
public:
    explicit CheckpointBar(RunFocus& focus);

private:
    void refresh() override;

    PlaybackBar* playback_ =
        new PlaybackBar(PlaybackBar::Shape::Row, Tr::tr("Checkpoint"), Tr::tr("Replay"));
    QLabel* position_ = plainLabel();
    QComboBox* split_ = new QComboBox;
};

} // namespace tightrope::ui
