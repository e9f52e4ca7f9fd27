#pragma once

#include "ui/model/model_session.h"

class QFormLayout;
class QLabel;

namespace tightrope::ui {

/// One tab under the canvas. It works only while it can be seen: hiding it cancels its job and
/// gives the canvas back.
class Panel : public QWidget {
    Q_OBJECT
protected:
    explicit Panel(ModelSession& session);

    /// Brings the panel up to date with the session.
    virtual void refresh() = 0;
    /// Calls refresh() now, or when the panel is next shown.
    void invalidate();
    /// Lays out a form with the note under it on the left, and returns the form.
    QFormLayout* arrangeBeside(QWidget* content);
    void setNote(const QString& text);

    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

    ModelSession& session_;
    JobRunner job_; ///< Its failures become the note.

private:
    QLabel* note_ = nullptr;
    bool outdated_ = true;
};

} // namespace tightrope::ui
