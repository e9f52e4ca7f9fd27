#pragma once

#include "ui/views/figure_export.h"

#include <QWidget>

namespace tightrope::ui {

/// Shows a drawing that fits itself to a rectangle, and exports it as a chart would.
class Picture : public QWidget {
    Q_OBJECT
public:
    /// It holds its own data, and takes its colours from the palette, which in an export is
    /// paper's.
    using Drawing = std::function<void(QPainter&, const QRectF&, const QPalette&)>;

    explicit Picture(QWidget* parent = nullptr);

    void setDrawing(const QString& title, Drawing drawing);
    /// In place of a drawing.
    void setHint(const QString& title, const QString& hint);
    Figure figure() const;

    QSize sizeHint() const override { return {320, 240}; }
    QSize minimumSizeHint() const override { return {140, 110}; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    QString title_;
    Drawing drawing_;
};

} // namespace tightrope::ui
