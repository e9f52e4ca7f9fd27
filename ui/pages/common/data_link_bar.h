#pragma once

#include "ui/pages/common/workspace.h"
#include "ui/support/controls.h"
#include "ui/support/notice.h"

namespace tightrope::ui {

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
    Notice* notice_ = new Notice(Notice::Tone::Warning);
    QPushButton* relink_ = new QPushButton(Tr::tr("Relink…"));
};

} // namespace tightrope::ui
