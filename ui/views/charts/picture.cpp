#include "ui/views/charts/picture.h"

#include "ui/views/canvas/lettering.h"

#include <QPainter>

namespace tightrope::ui {

namespace {

constexpr int pictureMargin = 8;

TextBlock pictureTitle(const QString& title, double width, double em) {
    return TextBlock(title, true, (width - 2 * pictureMargin) / em);
}

void paintPicture(QPainter& painter, const QRectF& whole, const Theme& colours, QFont font,
                  const QString& title, const Picture::Drawing& drawing) {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.fillRect(whole, colours.background);
    font.setPixelSize(QFontInfo(font).pixelSize());
    const double em = font.pixelSize();
    const TextBlock heading = pictureTitle(title, whole.width(), em);
    QRectF area = whole - QMarginsF(pictureMargin, pictureMargin, pictureMargin, pictureMargin);
    painter.setPen(colours.ink(1));
    heading.draw(painter, {area.topLeft(), QSizeF(area.width(), em * heading.height())}, em,
                 Qt::AlignLeft);
    area.setTop(area.top() + em * (heading.height() + 0.5));
    painter.setFont(font);
    if (drawing) {
        drawing(painter, area, colours);
    }
    painter.restore();
}

} // namespace

void Picture::setDrawing(const QString& title, Drawing drawing, QSize roomNeeded) {
    title_ = title;
    roomNeeded_ = roomNeeded;
    drawing_ = std::move(drawing);
    setAccessibleName(title);
    update();
}

void Picture::setHint(const QString& title, const QString& hint) {
    setDrawing(title, [hint](QPainter& painter, const QRectF& area, const Theme& colours) {
        painter.setPen(colours.ink(0.65));
        painter.drawText(area, Qt::AlignCenter | Qt::TextWordWrap, hint);
    });
}

Exportable Picture::exportable() const {
    const double em = QFontInfo(font()).pixelSize();
    QRect whole({}, size().expandedTo({480, 300}));
    if (roomNeeded_.isValid()) {
        const int width = std::max(480, roomNeeded_.width() + 2 * pictureMargin);
        const int heading = qCeil(em * (pictureTitle(title_, width, em).height() + 0.5));
        whole.setSize({width, roomNeeded_.height() + heading + 2 * pictureMargin});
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
