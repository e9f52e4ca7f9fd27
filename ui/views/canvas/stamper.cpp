#include "ui/views/canvas/stamper.h"

#include <QCache>

namespace tightrope::ui {

Stamper::Stamper(QPainter& painter, std::optional<std::size_t> setting)
    : painter_(painter), setting_(setting), pixelRatio_(painter.device()->devicePixelRatioF()) {
    if (setting_) {
        setting_ = qHashMulti(*setting_, pixelRatio_, painter.font().family());
    }
}

void Stamper::place(std::size_t look, const QRectF& extent,
                    const std::function<void(QPainter&)>& draw) {
    if (!setting_) {
        draw(painter_);
        return;
    }
    static QCache<std::size_t, QImage> stamps(32 << 20);
    const std::size_t key = qHash(look, *setting_);
    const QPoint corner = extent.topLeft().toPoint();
    if (const QImage* known = stamps.object(key)) {
        painter_.drawImage(corner, *known);
        return;
    }
    QImage stamp((extent.size().toSize() + QSize(1, 1)) * pixelRatio_,
                 QImage::Format_ARGB32_Premultiplied);
    stamp.setDevicePixelRatio(pixelRatio_);
    stamp.fill(Qt::transparent);
    QPainter onStamp(&stamp);
    onStamp.setRenderHints(painter_.renderHints());
    onStamp.setFont(painter_.font());
    onStamp.translate(-extent.topLeft());
    draw(onStamp);
    onStamp.end();
    painter_.drawImage(corner, stamp);
    stamps.insert(key, new QImage(stamp), stamp.sizeInBytes());
}

} // namespace tightrope::ui
