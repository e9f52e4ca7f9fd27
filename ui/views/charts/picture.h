#pragma once

#include "ui/support/theme.h"
#include "ui/views/exportable_view.h"

namespace tightrope::ui {

/// Shows a drawing that fits itself to a rectangle, and exports it as a chart would.
class Picture : public ExportableView {
    Q_OBJECT
public:
    /// It holds its own data, so that an export can keep it.
    using Drawing = std::function<void(QPainter&, const QRectF&, const Theme&)>;

    /// An export gives the drawing at least `roomNeeded`, where that is what shows all of it.
    void setDrawing(const QString& title, Drawing drawing, QSize roomNeeded = {});
    /// In place of a drawing.
    void setHint(const QString& title, const QString& hint);
    Exportable exportable() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString title_;
    Drawing drawing_;
    QSize roomNeeded_;
};

} // namespace tightrope::ui
