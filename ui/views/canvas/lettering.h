#pragma once

#include <QFont>
#include <QStringList>

class QPainter;
class QRectF;

/// The canvas's text. Lengths are in ems, so one measurement serves every zoom. Any thread may call
/// these.
namespace tightrope::ui {

inline constexpr double lineHeight = 1.2;
/// In pixels. A name that would be smaller is left out.
inline constexpr double smallestLettering = 9;
inline constexpr double largestTagLettering = 13;

/// Rounds the size down. Its widths are proportional to its size, unlike those of a hinted font.
QFont canvasFont(double pixels, bool bold = false);
double textWidth(const QString& text, bool bold = false);

/// Text that is wrapped if it is long. The default width suits a name.
struct TextBlock {
    explicit TextBlock(const QString& text, bool bold = false, double widestLine = 12);

    double height() const { return lineHeight * lines.size(); }
    /// In the painter's pen, midway between the top and the bottom of `box`.
    void draw(QPainter& painter, const QRectF& box, double pixels,
              Qt::Alignment alignment = Qt::AlignHCenter) const;

    QStringList lines;
    double width = 0;
    bool bold;
};

/// One or two signs, as large as a square allows.
void paintSymbol(QPainter& painter, const QRectF& square, const QString& symbol);

} // namespace tightrope::ui
