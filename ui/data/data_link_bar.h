#pragma once

#include "ui/jobs/job_runner.h"
#include "ui/shell/workspace.h"

class QPushButton;

namespace tightrope::ui {

class Notice;

/// Says when a dataset's file is missing or has changed, and relinks it. Otherwise it takes no
/// room.
class DataLinkBar : public QWidget {
    Q_OBJECT
public:
    DataLinkBar(Workspace& workspace, ItemId dataset);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void check();
    void relinkTo(const QString& path);

    Workspace& workspace_;
    ItemId dataset_;
    Notice* notice_;
    QPushButton* relink_;
    JobRunner jobs_;
};

} // namespace tightrope::ui
