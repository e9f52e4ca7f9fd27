#pragma once

#include "ui/jobs/job_runner.h"

#include <QWidget>

namespace tightrope::ui {

/// A page or a panel that works only while it can be seen. Changes that come while it is hidden
/// wait until it is shown, and hiding it cancels its job. A minimised window goes on working.
class LiveWidget : public QWidget {
public:
    /// Calls refresh() now, or when the widget is next shown.
    void invalidate();

protected:
    /// Brings the widget up to date. It is first called when the widget is first shown.
    virtual void refresh() {}
    /// Called when the widget is hidden, just before its job is cancelled.
    virtual void suspend() {}
    bool isOutdated() const { return outdated_; }

    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

    JobRunner job_;

private:
    bool outdated_ = true;
};

} // namespace tightrope::ui
