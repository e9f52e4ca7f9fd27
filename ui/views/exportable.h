#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/io/documents/text_table.h>

#include <QSize>
#include <QString>

#include <functional>
#include <vector>

class QImage;
class QPainter;

namespace tightrope::ui {

/// A figure's units to the inch, at its final size.
inline constexpr int exportDotsPerInch = 96;

/// A paragraph that may go under a figure.
struct FigureNote {
    QString name;                  ///< Such as "Verdict".
    std::function<QString()> text; ///< It may take a while, and may turn out empty.
    bool bold = false;
};

/// Anything that can be exported: a drawing, and perhaps the numbers behind it. Its functions hold
/// their own data, and are called off the window's thread.
struct Exportable {
    QString title;
    QSize size; ///< In the units that `paint` draws in, from the origin.
    std::function<void(QPainter&)> paint;
    std::function<QString()> csv; ///< May be empty.
    std::vector<FigureNote> notes;
    std::function<TextTable()> table; ///< Of a table: its text as shown.
};

/// For a drawing that only the window's thread can make: records it now, for any thread to replay.
std::function<void(QPainter&)> recorded(const std::function<void(QPainter&)>& paint);

/// The drawings in a grid, with the numbers of the first. Each must stay within its size.
Exportable tiled(const QString& title, const std::vector<Exportable>& parts, int columns);
/// The drawing with its notes written under it, and then the caption.
Exportable annotated(Exportable item, const QString& caption);
Exportable scaledToWidth(Exportable item, int width);

/// It states its resolution, so that a document gives it the figure's size.
QImage imageOf(const Exportable& item, double pixelsPerUnit);
/// Sharp in print, as far as memory allows. Throws Error if the figure is too large.
QImage printImageOf(const Exportable& item);
/// Writes SVG, PDF, PNG, CSV, Markdown or LaTeX, by the path's suffix. Throws Error, leaving any
/// earlier file whole. False if it was stopped, and so wrote nothing.
bool exportTo(const Exportable& item, const QString& path, const RunControl& control = {});

} // namespace tightrope::ui
