#include "ui/views/charts/plot_legend.h"

#include "ui/support/translation.h"

namespace tightrope::ui {
namespace {

constexpr double legendMargin = 8;
constexpr double swatchWidth = 22;
constexpr double ringSwatchWidth = 8;
constexpr double gapAfterSwatch = 4;

void paintSwatch(QPainter& painter, const QRectF& swatch, const Series& series,
                 const Theme& colours) {
    using enum Series::Kind;
    painter.setPen(colours.seriesPen(series.style, series.dashes));
    if (series.kind == Bars || series.kind == Stack || series.kind == Band) {
        painter.fillRect(
            swatch, withAlpha(colours.series(series.style), series.kind == Bars ? 0.85 : 0.35));
    }
    if (series.kind != Bars && series.kind != Points) {
        const double y = swatch.center().y();
        painter.drawLine(QLineF(swatch.left(), y, swatch.right(), y));
    }
    if (series.kind == Points || series.kind == MarkedLine) {
        // In the order of the chart's marker shapes.
        TextBlock(QString("●■▲◆").at(series.style % 4)).draw(painter, swatch, 11);
    }
}

} // namespace

PlotLegend::PlotLegend(const PlotGeometry& geometry, QSizeF size, double em) : em_(em) {
    const double room = size.width() - 2 * legendMargin;
    QPointF next;
    const auto add = [&](const QString& name, std::size_t series, const QString& words) {
        const double indent = (name.isEmpty() ? ringSwatchWidth : swatchWidth) + gapAfterSwatch;
        const TextBlock text(words, false, (room - indent) / em);
        const QSizeF needed(indent + em * text.width, em * text.height() + 2);
        next = next.x() + needed.width() > room ? QPointF(0, height_) : next;
        entries_.push_back({name, series, text, {next, needed}});
        height_ = std::max(height_, next.y() + needed.height());
        next.rx() += needed.width() + 10;
    };
    bool samples = false;
    for (std::size_t index = 0; index < geometry.placed().size(); ++index) {
        const Series& series = geometry.placed()[index].series;
        samples = samples || series.hasSamples();
        if (!series.name.isEmpty() &&
            std::ranges::count(entries_, series.name, &Entry::name) == 0) {
            add(series.name, index, series.name);
        }
    }
    if (samples) {
        add({}, 0, Tr::tr("on a sample"));
    }
    height_ += entries_.empty() ? 0 : 4;
    for (Entry& entry : entries_) {
        entry.box.translate(legendMargin, size.height() - height_);
    }
}

void PlotLegend::paint(QPainter& painter, const PlotGeometry& geometry,
                       const Theme& colours) const {
    for (const auto& [name, index, text, box] : entries_) {
        const auto& [series, offset, width, hidden] = geometry.placed()[index];
        const bool struck = hidden && !name.isEmpty();
        const QRectF swatch(box.left(), box.center().y() - 5,
                            name.isEmpty() ? ringSwatchWidth : swatchWidth, 10);
        painter.setOpacity(struck ? 0.35 : 1);
        name.isEmpty() ? paintSampleRing(painter, swatch.center(), colours.ink(0.9), colours)
                       : paintSwatch(painter, swatch, series, colours);
        const QRectF words = box.adjusted(swatch.width() + gapAfterSwatch, 0, 0, 0);
        painter.setPen(colours.ink(0.9));
        text.draw(painter, words, em_, Qt::AlignLeft);
        if (struck) {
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

void paintSampleRing(QPainter& painter, QPointF centre, const QColor& colour,
                     const Theme& colours) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawEllipse(centre, 2.9, 2.9);
    painter.setBrush(colours.background);
    painter.drawEllipse(centre, 1.7, 1.7);
}

} // namespace tightrope::ui
