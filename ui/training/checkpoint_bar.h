#pragma once

#include "ui/training/panels/run_panel.h"

#include <QTimer>

class QComboBox;
class QLabel;
class QPushButton;
class QSlider;

namespace tightrope::ui {

/// Scrubs or replays a run's checkpoints, and picks the time axis and the split for every panel.
class CheckpointBar : public RunPanel {
public:
    explicit CheckpointBar(RunFocus& focus);

private:
    void refresh() override;
    void togglePlaying();
    void advance();

    QPushButton* play_;
    QSlider* slider_;
    QLabel* position_;
    QComboBox* split_;
    QTimer timer_;
};

} // namespace tightrope::ui
