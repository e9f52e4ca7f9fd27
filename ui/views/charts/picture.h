#pragma once

#include "ui/support/theme.h"
#include "ui/views/exportable_view.h"

namespace tightrope::ui {

/// Shows a drawing that fits itself to a rectangle, and exports it as a chart would.
class Picture : public ExportableView {
    Q_OBJECT
public:
    /// It holds its own data, so that an export can keep it. It returns whether every name fitted.
    using Drawing = std::function<bool(QPainter&, const QRectF&, const Theme&)>;

    void setDrawing(const QString& title, Drawing drawing);
    /// In place of a drawing.
    void setHint(const QString& title, const QString& hint);
    /// Larger than on screen, if its names need that.
    Exportable exportable() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString title_;
    Drawing drawing_;
};

} // namespace tightrope::ui
