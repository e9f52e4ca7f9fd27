#pragma once

#include "ui/training/run_focus.h"

#include <QWidget>

namespace tightrope::ui {

/// A tab of a run's page. It follows the focus only while it can be seen.
class RunPanel : public QWidget {
public:
    explicit RunPanel(RunFocus& focus) : focus_(focus) {
        connect(&focus, &RunFocus::changed, this, [this] {
            if (isVisible()) {
                refresh();
            }
        });
    }

protected:
    virtual void refresh() = 0;
    void showEvent(QShowEvent*) override { refresh(); }
    RunFocus& focus() const { return focus_; }

private:
    RunFocus& focus_;
};

} // namespace tightrope::ui
