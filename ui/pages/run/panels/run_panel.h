#pragma once

#include "ui/pages/common/workspace.h"
#include "ui/pages/run/run_focus.h"

namespace tightrope::ui {

/// A part of a run's page, which is refreshed whenever the focus changes.
class RunPanel : public LiveWidget {
protected:
    explicit RunPanel(RunFocus& focus) : focus_(focus) {
        connect(&focus, &RunFocus::changed, this, &RunPanel::invalidate);
    }

    RunFocus& focus() const { return focus_; }

private:
    RunFocus& focus_;
};

} // namespace tightrope::ui
