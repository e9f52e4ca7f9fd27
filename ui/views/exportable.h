#pragma once

#include <QSize>
#include <QString>

#include <functional>

class QMenu;
class QPainter;
class QWidget;

namespace tightrope::ui {

/// Anything that can be exported: a drawing, and perhaps the numbers behind it.
struct Exportable {
    QString title;
    QSize size; ///< In the units that `paint` draws in, from the origin.
    std::function<void(QPainter&)> paint;
    std::function<QString()> csv; ///< May be empty.
};

/// The drawings in a grid, with the numbers of the first.
Exportable tiled(const QString& title, const std::vector<Exportable>& parts, int columns);

/// Writes SVG, PDF, PNG or CSV, by the path's suffix. Throws Error, leaving any earlier file whole.
void exportTo(const Exportable& item, const QString& path);

/// Asks where to export, and reports any failure. A item without `paint` offers CSV alone.
void askToExport(QWidget* parent, const Exportable& item);

/// Adds the entries that copy and export the item, as far as it has a drawing or numbers.
void addExportActions(QMenu& menu, QWidget* parent, const Exportable& item);

} // namespace tightrope::ui
