#pragma once

#include "ui/pages/common/workspace.h"

class QPushButton;

namespace tightrope::ui {

class Notice;

/// Says when a dataset's file is missing or has changed, and relinks it. Otherwise it takes no
/// room.
class DataLinkBar : public LiveWidget {
public:
    DataLinkBar(Workspace& workspace, ItemId dataset);

private:
    void refresh() override;
    /// Files may move while the bar is hidden, so it looks again each time it is shown.
    void suspend() override { invalidate(); }
    void relinkTo(const QString& path);

    Workspace& workspace_;
    ItemId dataset_;
    Notice* notice_;
    QPushButton* relink_;
};

} // namespace tightrope::ui
