#pragma once

#include "ui/pages/common/workspace.h"
#include "ui/pages/run/run_focus.h"
#include "ui/support/controls.h"

namespace tightrope::ui {

/// Offers to train a finished run again with some examples set aside. It shows only if the run
/// holds none out.
class SetAsideBar : public QWidget {
public:
    SetAsideBar(RunFocus& focus, Workspace& workspace);

private:
    void follow();

    RunFocus& focus_;
    Workspace& workspace_;
    QLabel* words_ = hintLabel({});
    QPushButton* accept_ = new QPushButton;
    bool accepted_ = false; ///< And waiting for the data, which says which options were defaults.
};

} // namespace tightrope::ui
