#pragma once

#include "ui/pages/model/model_session.h"

#include <QBoxLayout>
#include <QListWidget>
#include <QToolButton>

namespace tightrope::ui {

/// A narrow list of whole, wrapped lines with a row of small buttons under it.
class SideList : public LiveWidget {
protected:
    /// The hint stands in for an empty list.
    SideList(ModelSession& session, const QString& name, const QString& hint);

    void setHeading(QWidget* heading);
    QToolButton* addButton(const QString& text, const QString& toolTip,
                           const std::function<void()>& run);
    /// Calls `run` when Delete is pressed in the list.
    void onDelete(const std::function<void()>& run);

    ModelSession& session_;
    QListWidget* list_;

private:
    QBoxLayout* buttons_;
};

} // namespace tightrope::ui
