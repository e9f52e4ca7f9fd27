#include "ui/views/canvas/lettering.h"

#include <QFontMetricsF>
#include <QPainter>
#include <QTextLayout>

#include <array>

namespace tightrope::ui {
namespace {

constexpr double measuringSize = 100;

using AsciiWidths = std::array<double, 128>;

AsciiWidths measureAscii(bool bold) {
    const QFontMetricsF metrics(canvasFont(measuringSize, bold));
    AsciiWidths widths{};
    for (std::size_t code = ' '; code < widths.size(); ++code) {
        widths[code] =
            metrics.horizontalAdvance(QChar(static_cast<char16_t>(code))) / measuringSize;
    }
    return widths;
}

/// Breaks between words where it can, and takes an underscore as the end of a word.
QStringList wrappedLines(const QString& text, bool bold, double widestLine) {
    const QChar zeroWidthSpace(0x200b);
    QTextLayout layout(QString(text).replace('_', QString('_') + zeroWidthSpace),
                       canvasFont(measuringSize, bold));
    QTextOption option;
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    layout.setTextOption(option);
    QStringList lines;
    layout.beginLayout();
    for (QTextLine line = layout.createLine(); line.isValid(); line = layout.createLine()) {
        line.setLineWidth(widestLine * measuringSize);
        lines << layout.text()
                     .mid(line.textStart(), line.textLength())
                     .remove(zeroWidthSpace)
                     .trimmed();
    }
    layout.endLayout();
    return lines;
}

} // namespace

QFont canvasFont(double pixels, bool bold) {
    QFont font;
    font.setPixelSize(std::max(1, static_cast<int>(pixels + 1e-6)));
    font.setBold(bold);
    font.setKerning(false);
    font.setHintingPreference(QFont::PreferVerticalHinting);
    return font;
}

double textWidth(const QString& text, bool bold) {
    // Shaping each of 100,000 names would take a second.
    static const std::array<AsciiWidths, 2> ascii{measureAscii(false), measureAscii(true)};
    double width = 0;
    for (const QChar letter : text) {
        if (letter.unicode() >= ascii[0].size()) {
            return QFontMetricsF(canvasFont(measuringSize, bold)).horizontalAdvance(text) /
                   measuringSize;
        }
        width += ascii[bold ? 1 : 0][letter.unicode()];
    }
    return width;
}

TextBlock::TextBlock(const QString& text, bool bold, double widestLine)
    : lines{text}, width(textWidth(text, bold)), bold(bold) {
    if (width > widestLine) {
        lines = wrappedLines(text, bold, widestLine);
        width = 0;
        for (const QString& line : lines) {
            width = std::max(width, textWidth(line, bold));
        }
    }
}

void TextBlock::draw(QPainter& painter, const QRectF& box, double pixels,
                     Qt::Alignment alignment) const {
    constexpr double baselineBelowMiddle = 0.36;
    const QFont font = canvasFont(pixels, bold);
    const double em = font.pixelSize();
    const double share = alignment == Qt::AlignLeft ? 0 : alignment == Qt::AlignRight ? 1 : 0.5;
    painter.setFont(font);
    double y = box.center().y() + em * (baselineBelowMiddle - (height() - lineHeight) / 2);
    for (const QString& line : lines) {
        const double spare = box.width() - em * (lines.size() == 1 ? width : textWidth(line, bold));
        painter.drawText(QPointF(box.left() + share * spare, y), line);
        y += em * lineHeight;
    }
}

void paintSymbol(QPainter& painter, const QRectF& square, const QString& symbol) {
    if (!symbol.isEmpty()) {
        const TextBlock text(symbol);
        text.draw(painter, square, 0.88 * square.width() / std::max(1.0, text.width));
    }
}

} // namespace tightrope::ui
