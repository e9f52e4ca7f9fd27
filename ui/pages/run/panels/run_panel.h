#pragma once

#include "ui/pages/common/workspace.h"
#include "ui/pages/run/run_focus.h"

namespace tightrope::ui {

/// A part of a run's page, which is refreshed whenever the focus changes.
class RunPanel : public LiveWidget {
public:
    /// What stays of it in a presentation.
    virtual QList<QWidget*> presented() { return {this}; }

protected:
    explicit RunPanel(RunFocus& focus) : focus_(focus) {
        connect(&focus, &RunFocus::changed, this, &RunPanel::invalidate);
    }

    RunFocus& focus() const { return focus_; }

private:
    RunFocus& focus_;
};

} // namespace tightrope::ui
