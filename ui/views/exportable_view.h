#pragma once

#include "ui/views/exportable.h"

#include <QMenu>

namespace tightrope::ui {

/// A framed drawing that takes the keyboard focus, and exports itself from its context menu.
class ExportableView : public QWidget {
    Q_OBJECT
public:
    ExportableView();

    /// The drawing as it is now, on white. It has no `paint` while there is nothing to draw.
    virtual Exportable exportable() const = 0;

    QSize sizeHint() const override { return {420, 260}; }
    QSize minimumSizeHint() const override { return {180, 120}; }

protected:
    /// Adds entries above those for export.
    virtual void fillMenu(QMenu& /*menu*/) {}
    void paintFrame(QPainter& painter) const;
    /// In place of a drawing.
    void paintHint(QPainter& painter, const QString& title, const QString& hint) const;

    void contextMenuEvent(QContextMenuEvent* event) override;
};

} // namespace tightrope::ui
