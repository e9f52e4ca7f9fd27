#pragma once

#include "ui/pages/model/model_session.h"
#include "ui/views/charts/plot.h"

class QFormLayout;
class QLabel;

namespace tightrope::ui {

/// One tab under the canvas. It may draw on the canvas until it is hidden. If its job fails, the
/// reason becomes its note.
class Panel : public LiveWidget {
public:
    /// Whether closing the page would stop work that the user asked for, or lose its result.
    virtual bool holdsWork() const { return false; }

protected:
    explicit Panel(ModelSession& session);

    /// Lays out a form with the note under it on the left, and returns the form.
    QFormLayout* arrangeBeside(QWidget* content);
    void setNote(const QString& text);

    void showEvent(QShowEvent* event) override;
    void suspend() override;

    ModelSession& session_;
    JobRunner lastingJob_; ///< Unlike job_, it goes on while the panel is hidden.

private:
    QLabel* note_ = nullptr;
};

/// For scores from which an offset has been taken; see withoutOffset().
Axis scoreAxis(double offset);

} // namespace tightrope::ui
