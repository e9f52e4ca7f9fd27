#pragma once

#include "ui/training/trainings.h"

#include <QPushButton>

namespace tightrope::ui {

/// Start, Pause or Resume for a run or an experiment, whichever applies; hidden once it has
/// finished.
class StartButton : public QPushButton {
public:
    StartButton(Document& document, ItemId item);

private:
    void follow();

    Document& document_;
    ItemId item_;
};

} // namespace tightrope::ui
