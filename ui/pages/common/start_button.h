#pragma once

#include "ui/document/session.h"

#include <QPushButton>

namespace tightrope::ui {

/// Start, Pause or Resume for a run or an experiment, whichever applies; hidden once it has
/// finished.
class StartButton : public QPushButton {
public:
    StartButton(Session& session, ItemId item);

private:
    void follow();

    Session& session_;
    ItemId item_;
};

} // namespace tightrope::ui
