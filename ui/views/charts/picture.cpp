#include "ui/views/charts/picture.h"

#include "ui/support/labels.h"

#include <QPainter>

namespace tightrope::ui {

namespace {

void paintPicture(QPainter& painter, const QRectF& whole, const Theme& colours, QFont font,
                  const QString& title, const Picture::Drawing& drawing) {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.fillRect(whole, colours.background);
    font.setPixelSize(QFontInfo(font).pixelSize());
    const QFont bold = boldFont(font);
    painter.setFont(bold);
    painter.setPen(colours.ink(1));
    QRectF area = whole.adjusted(8, 7, -8, -8);
    painter.drawText(area, Qt::AlignLeft | Qt::AlignTop,
                     QFontMetricsF(bold).elidedText(title, Qt::ElideRight, area.width()));
    area.setTop(area.top() + 1.5 * QFontMetricsF(bold).height());
    painter.setFont(font);
    if (drawing) {
        drawing(painter, area, colours);
    }
    painter.restore();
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
    });
}

Exportable Picture::exportable() const {
    const QRect whole({}, size().expandedTo({480, 300}));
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
