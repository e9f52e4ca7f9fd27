#include "ui/views/charts/plot_frame.h"

#include <algorithm>
#include <cmath>

namespace tightrope::ui {
namespace {

// In pixels.
constexpr double framePadding = 6;
constexpr double rightOfArea = 14;
constexpr double labelGap = 6;

/// In ems. An upright name that is longer wraps.
constexpr double longestUprightName = 16;
/// The most of a chart's height that goes to upright names, and likewise to the legend.
constexpr double mostForNames = 0.4;

/// Whether a name fits a width, in ems, in a few lines and without breaking a word.
bool fitsLevel(const QString& name, double width) {
    const auto fits = [width](const QString& word) { return textWidth(word) <= width; };
    return std::ranges::all_of(name.split(' '), fits) &&
           TextBlock(name, false, width).lines.size() <= 3;
}

} // namespace

PlotFrame::PlotFrame(const PlotGeometry& geometry, QSizeF size, double em)
    : size_(size), em_(em), legend_(geometry, size, letters()) {
    const Plot& plot = geometry.plot();
    lacksLegend_ = legend_.height() > mostForNames * size.height();
    if (lacksLegend_) {
        legend_ = {};
    }
    const double room = size.width() - 2 * framePadding;
    const TextBlock title(plot.title, true, room / em);
    const QRectF titleBox((size.width() - em * title.width) / 2, framePadding, em * title.width,
                          plot.title.isEmpty() ? 0 : em * title.height());
    area_.setTop(titleBox.bottom() + 0.8 * em);

    const double small = letters();
    const TextBlock xTitle(plot.x.title, false, room / small);
    const double xTitleHeight = plot.x.title.isEmpty() ? 0 : small * xTitle.height();
    const double foot = size.height() - legend_.height() - xTitleHeight - 3;
    const TextBlock yTitle(plot.y.title, false, std::max(4.0, (foot - area_.top()) / small));
    const double yTitleWidth = plot.y.title.isEmpty() ? 0 : small * yTitle.height() + 3;

    // The height of the labels under the area is known only once they have been placed.
    const double guess = labelGap + small * lineHeight;
    double under = guess;
    for (int attempt = 0; attempt < 2 && (attempt == 0 || under > guess + 1); ++attempt) {
        texts_ = {{title, titleBox}};
        under = placeLabels(geometry, framePadding + yTitleWidth, foot - under);
    }
    if (!plot.x.title.isEmpty()) {
        texts_.push_back(textUnder(area_.center().x(), xTitle));
        texts_.back().box.moveTop(foot);
    }
    if (!plot.y.title.isEmpty()) {
        const double length = small * yTitle.width;
        const double top = std::max(area_.top(), area_.center().y() - length / 2);
        texts_.push_back({yTitle, {framePadding, top, yTitleWidth - 3, length}, true});
    }
}

PlotFrame PlotFrame::withEveryName(const PlotGeometry& geometry, QSizeF size, double em) {
    constexpr double growth = 1.15;
    for (;;) {
        PlotFrame frame(geometry, size, em);
        if (!frame.lacksLegend_ && !frame.lacksNames_) {
            return frame;
        }
        const bool low = mostForNames * size.height() < longestUprightName * em;
        size = {std::ceil(size.width() * growth),
                std::ceil(size.height() * (frame.lacksLegend_ || low ? growth : 1))};
    }
}

double PlotFrame::placeLabels(const PlotGeometry& geometry, double left, double bottom) {
    const double small = letters();
    area_.setBottom(std::max(area_.top() + 10, bottom));
    const std::vector<Tick> ticks =
        geometry.y().ticks(std::min(9, static_cast<int>(area_.height() / (1.8 * small))));
    double widest = textWidth("100%"); // So that the areas of charts in a column line up.
    for (const Tick& tick : ticks) {
        widest = std::max(widest, textWidth(tick.label));
    }
    area_.setLeft(left + small * widest + labelGap);
    area_.setRight(std::max(area_.left() + 10, size_.width() - rightOfArea));
    yTicks_.clear();
    for (const Tick& tick : ticks) {
        const TextBlock label(tick.label, false, widest);
        const double y = area_.bottom() - tick.share * area_.height();
        if (yTicks_.empty() || yTicks_.back() - y > small) {
            yTicks_.push_back(y);
            texts_.push_back({label,
                              {area_.left() - labelGap - small * label.width, y - small / 2,
                               small * label.width, small}});
        }
    }
    xTicks_.clear();
    const QStringList& names = geometry.plot().x.categories;
    return labelGap +
           (names.isEmpty() ? placeNumbers(geometry.x()) : placeNames(geometry.x(), names));
}

double PlotFrame::placeNumbers(const Scale& scale) {
    double taken = -letters();
    for (const Tick& tick : scale.ticks(static_cast<int>(area_.width() / (4.2 * letters())))) {
        const double x = area_.left() + tick.share * area_.width();
        const Text label = textUnder(x, TextBlock(tick.label, false, textWidth(tick.label)));
        if (label.box.left() > taken + letters() / 2) {
            taken = label.box.right();
            xTicks_.push_back(x);
            texts_.push_back(label);
        }
    }
    return letters() * lineHeight;
}

double PlotFrame::placeNames(const Scale& scale, const QStringList& names) {
    const double small = letters();
    const double slot = area_.width() * (scale.share(1) - scale.share(0)) / small;
    const double level = std::min(slot, area_.width() / small) - 0.6;
    const bool upright = !std::ranges::all_of(
        names, [level](const QString& name) { return fitsLevel(name, level); });
    const double longest =
        upright ? std::min(longestUprightName, mostForNames * size_.height() / small) : level;
    const int step = upright ? static_cast<int>(std::ceil(lineHeight / slot)) : 1;
    lacksNames_ = step > 1;
    double height = small * lineHeight;
    for (int index = 0; index < names.size(); index += step) {
        const double share = scale.share(index);
        if (share < 0 || share > 1) {
            continue;
        }
        const double x = area_.left() + share * area_.width();
        const Text label = textUnder(x, TextBlock(names[index], false, longest), upright);
        if (label.box.width() > small * slot * step ||
            (!xTicks_.empty() && label.box.left() < texts_.back().box.right() - 0.01)) {
            lacksNames_ = true;
            continue;
        }
        height = std::max(height, label.box.height());
        xTicks_.push_back(x);
        texts_.push_back(label);
    }
    return height;
}

PlotFrame::Text PlotFrame::textUnder(double x, TextBlock block, bool upright) const {
    QSizeF size = letters() * QSizeF(block.width, block.height());
    size = upright ? size.transposed() : size;
    const double left =
        std::max(1.0, std::min(x - size.width() / 2, size_.width() - size.width() - 1));
    return {std::move(block), {QPointF(left, area_.bottom() + labelGap), size}, upright};
}

void PlotFrame::paintGrid(QPainter& painter, const Theme& colours) const {
    for (const double y : yTicks_) {
        painter.fillRect(QRectF(area_.left(), std::floor(y), area_.width(), 1).toRect(),
                         colours.ink(0.1));
    }
    painter.fillRect(QRectF(area_.left(), std::floor(area_.bottom()), area_.width(), 1).toRect(),
                     colours.ink(0.4));
}

void PlotFrame::paint(QPainter& painter, const PlotGeometry& geometry, const Theme& colours) const {
    const QRect whole = QRectF({}, size_).toRect();
    for (const QRect& outside : QRegion(whole) - area_.adjusted(-5, -5, 5, 5).toRect()) {
        painter.fillRect(outside, colours.background);
    }
    for (const double x : xTicks_) {
        painter.fillRect(QRectF(std::floor(x), std::floor(area_.bottom()), 1, 4), colours.ink(0.4));
    }
    for (const auto& [block, box, upright] : texts_) {
        painter.setPen(colours.ink(block.bold ? 1 : 0.75));
        if (upright) {
            painter.rotate(-90);
            block.draw(painter, {-box.bottom(), box.left(), box.height(), box.width()}, letters(),
                       Qt::AlignRight);
            painter.rotate(90);
        } else {
            block.draw(painter, box, block.bold ? em_ : letters());
        }
    }
    legend_.paint(painter, geometry, colours);
}

} // namespace tightrope::ui
