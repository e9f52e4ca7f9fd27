#include "ui/views/charts/picture.h"

#include "ui/views/canvas/lettering.h"

#include <QPainter>

namespace tightrope::ui {

namespace {

constexpr int pictureMargin = 8;

bool paintPicture(QPainter& painter, const QRectF& whole, const Theme& colours, QFont font,
                  const QString& title, const Picture::Drawing& drawing) {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.fillRect(whole, colours.background);
    font.setPixelSize(QFontInfo(font).pixelSize());
    const double em = font.pixelSize();
    const TextBlock heading(title, true, (whole.width() - 2 * pictureMargin) / em);
    QRectF area = whole - QMarginsF(pictureMargin, pictureMargin, pictureMargin, pictureMargin);
    painter.setPen(colours.ink(1));
    heading.draw(painter, {area.topLeft(), QSizeF(area.width(), em * heading.height())}, em,
                 Qt::AlignLeft);
    area.setTop(area.top() + em * (heading.height() + 0.5));
    painter.setFont(font);
    const bool complete = !drawing || drawing(painter, area, colours);
    painter.restore();
    return complete;
}

} // namespace

void Picture::setDrawing(const QString& title, Drawing drawing) {
    title_ = title;

    drawing_ = std::move(drawing);
    setAccessibleName(title);
    update();
}

void Picture::setHint(const QString& title, const QString& hint) {
    setDrawing(title, [hint](QPainter& painter, const QRectF& area, const Theme& colours) {
        painter.setPen(colours.ink(0.65));
        painter.drawText(area, Qt::AlignCenter | Qt::TextWordWrap, hint);
        return true;
    });
}

Exportable Picture::exportable() const {
    constexpr int mostGrowths = 12;
    QRect whole({}, size().expandedTo({480, 300}));
    QImage scrap(1, 1, QImage::Format_RGB32);
    QPainter trial(&scrap);
    for (int growth = 0; growth < mostGrowths &&
                         !paintPicture(trial, whole, printTheme(), font(), title_, drawing_);
         ++growth) {
        whole.setSize(1.3 * whole.size());
    }
    return {title_, whole.size(),
            [whole, font = font(), title = title_, drawing = drawing_](QPainter& painter) {
                paintPicture(painter, whole, printTheme(), font, title, drawing);
            }};
}

void Picture::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    paintPicture(painter, rect(), theme(), font(), title_, drawing_);
    paintFrame(painter);
}

} // namespace tightrope::ui
