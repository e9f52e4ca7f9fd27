#pragma once

#include <QSize>
#include <QString>

#include <functional>

class QPainter;
class QWidget;

namespace tightrope::ui {

/// Anything that can be exported: a drawing, and perhaps the numbers behind it.
struct Figure {
    QString title;
    QSize size; ///< In the units that `paint` draws in, from the origin.
    std::function<void(QPainter&)> paint;
    std::function<QString()> csv; ///< May be empty.
};

/// Writes SVG, PDF, PNG or CSV, by the path's suffix. Throws Error, leaving any earlier file whole.
void exportFigure(const Figure& figure, const QString& path);

/// Asks where to export, and reports any failure. A figure without `paint` offers CSV alone.
void askToExportFigure(QWidget* parent, const Figure& figure);

void copyFigureToClipboard(const Figure& figure);

} // namespace tightrope::ui
