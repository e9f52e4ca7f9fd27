#include "ui/views/charts/series_style.h"

#include <array>

namespace tightrope::ui {

QColor seriesColour(int style, const QPalette& palette) {
    return Theme{.dark = palette.color(QPalette::Base).lightness() < 128}.series(style);
}

QPen seriesPen(int style, int dashes, const QPalette& palette) {
    static const std::array<QList<qreal>, 6> patterns{
        {{}, {4, 2}, {1, 1.5}, {5, 1.5, 1, 1.5}, {8, 2.5}, {4, 1.5, 1, 1.5, 1, 1.5}}};
    QPen pen(seriesColour(style, palette), 2, Qt::SolidLine, Qt::FlatCap, Qt::RoundJoin);
    const QList<qreal>& pattern = patterns[(dashes < 0 ? style : dashes) % patterns.size()];
    if (!pattern.isEmpty()) {
        pen.setDashPattern(pattern);
    }
    return pen;
}

QColor ink(const QPalette& palette, double strength) {
    return blend(palette.color(QPalette::Base), palette.color(QPalette::Text), strength);
}

QPalette paperPalette() {
    QPalette paper;
    paper.setColor(QPalette::Base, Qt::white);
    paper.setColor(QPalette::Text, Qt::black);
    return paper;
}

} // namespace tightrope::ui
