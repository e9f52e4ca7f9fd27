#include "ui/views/charts/plot_legend.h"

namespace tightrope::ui {

constexpr double legendMargin = 8;
constexpr double swatchWidth = 24;

double PlotLegend::layOut(const PlotGeometry& geometry, QSizeF size, const QFontMetricsF& metrics) {
    const double room = size.width() - 2 * legendMargin;
    entries_.clear();
    QPointF next;
    for (std::size_t index = 0; index < geometry.placed().size(); ++index) {
        const QString& name = geometry.placed()[index].series.name;
        if (!name.isEmpty() && std::ranges::count(entries_, name, &Entry::name) == 0) {
            const double width = std::min(swatchWidth + 6 + metrics.horizontalAdvance(name), room);
            next = next.x() + width > room ? QPointF(0, next.y() + metrics.height() + 1) : next;
            entries_.push_back({name, index, {next, QSizeF(width, metrics.height())}});
            next.rx() += width + 12;
        }
    }
    const double height = entries_.empty() ? 0 : entries_.back().box.bottom() + 5;
    for (Entry& entry : entries_) {
        entry.box.translate(legendMargin, size.height() - height);
    }
    return height;
}

void PlotLegend::paint(QPainter& painter, const PlotGeometry& geometry,
                       const Theme& colours) const {
    using enum Series::Kind;
    for (const auto& [name, index, box] : entries_) {
        const auto& [series, offset, width, hidden] = geometry.placed()[index];
        const QRectF swatch(box.left(), box.center().y() - 5, swatchWidth, 10);
        painter.setOpacity(hidden ? 0.35 : 1);
        painter.setPen(colours.seriesPen(series.style, series.dashes));
        if (series.kind == Bars || series.kind == Stack || series.kind == Band) {
            painter.fillRect(
                swatch, withAlpha(colours.series(series.style), series.kind == Bars ? 0.85 : 0.35));
        }
        if (series.kind != Bars && series.kind != Points) {
            painter.drawLine(
                QLineF(swatch.left(), box.center().y(), swatch.right(), box.center().y()));
        }
        if (series.kind == Points || series.kind == MarkedLine) {
            // In the order of the chart's marker shapes.
            painter.drawText(swatch, Qt::AlignCenter | Qt::TextDontClip,
                             QString("●■▲◆").at(series.style % 4));
        }
        const QRectF words = box.adjusted(swatchWidth + 5, 0, 0, 0);
        painter.setPen(colours.ink(0.9));
        painter.drawText(
            words, QFontMetricsF(painter.font()).elidedText(name, Qt::ElideRight, words.width()));
        if (hidden) {
            painter.drawLine(
                QLineF(words.left(), box.center().y(), words.right(), box.center().y()));
        }
    }
    painter.setOpacity(1);
}

QString PlotLegend::entryAt(QPointF pixels) const {
    const auto found = std::ranges::find_if(
        entries_, [&](const Entry& entry) { return entry.box.contains(pixels); });
    return found != entries_.end() ? found->name : QString();
}

} // namespace tightrope::ui
