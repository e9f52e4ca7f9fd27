#pragma once

#include "ui/model/panels/panel.h"

#include <tightrope/inference/explore/replay.h>

class QComboBox;

namespace tightrope::ui {

class ChartView;
class Transport;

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
    Transport* transport_;
    ChartView* chart_;
    Replay replay_;
};

} // namespace tightrope::ui
