#include "ui/views/charts/picture.h"

#include "ui/views/charts/series_style.h"

#include <QContextMenuEvent>
#include <QMenu>
#include <QPainter>

namespace tightrope::ui {

namespace {

void paintPicture(QPainter& painter, const QRectF& whole, const QPalette& palette, QFont font,
                  const QString& title, const Picture::Drawing& drawing) {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.fillRect(whole, palette.base());
    font.setPixelSize(QFontInfo(font).pixelSize());
    QFont bold = font;
    bold.setBold(true);
    painter.setFont(bold);
    painter.setPen(ink(palette, 1));
    QRectF area = whole.adjusted(8, 7, -8, -8);
    painter.drawText(area, Qt::AlignLeft | Qt::AlignTop,
                     QFontMetricsF(bold).elidedText(title, Qt::ElideRight, area.width()));
    area.setTop(area.top() + 1.5 * QFontMetricsF(bold).height());
    painter.setFont(font);
    if (drawing) {
        drawing(painter, area, palette);
    }
    painter.restore();
}

} // namespace

Picture::Picture(QWidget* parent) : QWidget(parent) {
    setFocusPolicy(Qt::StrongFocus);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void Picture::setDrawing(const QString& title, Drawing drawing) {
    title_ = title;
    drawing_ = std::move(drawing);
    setAccessibleName(title);
    update();
}

void Picture::setHint(const QString& title, const QString& hint) {
    setDrawing(title, [hint](QPainter& painter, const QRectF& area, const QPalette& palette) {
        painter.setPen(ink(palette, 0.65));
        painter.drawText(area, Qt::AlignCenter | Qt::TextWordWrap, hint);
    });
}

Figure Picture::figure() const {
    const QRect whole({}, size().expandedTo({480, 300}));
    return {title_, whole.size(),
            [whole, font = font(), title = title_, drawing = drawing_](QPainter& painter) {
                paintPicture(painter, whole, paperPalette(), font, title, drawing);
            }};
}

void Picture::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    paintPicture(painter, rect(), palette(), font(), title_, drawing_);
    painter.setPen(hasFocus() ? palette().color(QPalette::Highlight) : ink(palette(), 0.14));
    painter.drawRect(rect().adjusted(0, 0, -1, -1));
}

void Picture::contextMenuEvent(QContextMenuEvent* event) {
    QMenu menu(this);
    menu.addAction("&Copy as image", this, [this] { copyFigureToClipboard(figure()); });
    menu.addAction("&Export figure…", this, [this] { askToExportFigure(this, figure()); });
    menu.exec(event->globalPos());
}

} // namespace tightrope::ui
