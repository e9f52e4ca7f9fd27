#include "ui/views/charts/chart_view.h"

#include "ui/support/labels.h"
#include "ui/support/translation.h"

#include <QApplication>
#include <QKeyEvent>
#include <QMenu>
#include <QPainter>
#include <QToolTip>

#include <algorithm>
#include <cmath>
#include <limits>

namespace tightrope::ui {

namespace {

/// In a plot of points alone, the one nearest to the pointer, or without that to the crosshair.
std::optional<QPointF> pickedInScatter(const PlotGeometry& geometry, double crosshair,
                                       std::optional<QPointF> pointer) {
    const double column = geometry.toPixels(crosshair, 0).x();
    std::optional<QPointF> picked;
    double best = std::numeric_limits<double>::infinity();
    for (const auto& [series, offset, width, hidden] : geometry.placed()) {
        if (series.kind != Series::Kind::Points) {
            return std::nullopt;
        }
        for (std::size_t index = 0; index < series.x.size(); ++index) {
            const QPointF at = geometry.toPixels(series.x[index] + offset, series.y[index]);
            if (const double far = std::hypot(at.x() - column, pointer ? at.y() - pointer->y() : 0);
                far < best) {
                best = far;
                picked = {series.x[index], series.y[index]};
            }
        }
    }
    return picked;
}

/// Of the series' points at this x, the nearest in height; -1 if it has none there.
int indexAt(const Series& series, QPointF point) {
    int nearest = -1;
    const auto apart = [&](int index) { return std::abs(series.y[index] - point.y()); };
    for (int index = 0; index < std::ssize(series.x); ++index) {
        if (series.x[index] == point.x() && (nearest < 0 || apart(index) < apart(nearest))) {
            nearest = index;
        }
    }
    return nearest;
}

QString readoutOf(const Series& series, int index, const Scale& scale) {
    QStringList parts;
    if (series.kind != Series::Kind::Band) {
        parts.append(scale.label(series.y[index]));
    }
    if (series.hasRange() && series.kind != Series::Kind::Stack &&
        series.low[index] != series.high[index]) {
        parts.append('[' + scale.label(series.low[index]) + ", " + scale.label(series.high[index]) +
                     ']');
    }
    if (parts.isEmpty()) {
        parts.append(scale.label(series.high[index]));
    }
    if (series.isSampled(index)) {
        parts.append(Tr::tr("(on a sample)"));
    }
    return (series.name.isEmpty() ? "" : series.name + ": ") + parts.join(' ');
}

} // namespace

ChartView::ChartView() : linked_(std::make_shared<QList<ChartView*>>(1, this)) {
    setAccessibleName(Tr::tr("Chart"));
    setMouseTracking(true);
    setAccessibleDescription(
        Tr::tr("A chart. The arrow keys step through its points, plus zooms in, "
               "Escape resets the zoom, F2 edits it, and the menu key offers export."));
}

ChartView::~ChartView() {
    linked_->removeAll(this);
}

void ChartView::link(const QList<ChartView*>& charts) {
    const auto linked = std::make_shared<QList<ChartView*>>(charts);
    for (ChartView* chart : charts) {
        chart->linked_->removeAll(chart);
        chart->linked_ = linked;
    }
}

void ChartView::setPlot(Plot plot) {
    if (!plot.title.isEmpty()) {
        setAccessibleName(plot.title);
    }
    given_ = std::move(plot);
    replot();
}

void ChartView::replot() {
    const auto edits = edits_.find({given_.title, given_.x.title});
    const QRectF area = geometry_.area();
    geometry_ =
        PlotGeometry(edits != edits_.end() ? edits->second.appliedTo(given_) : given_, view_);
    geometry_.setArea(area);
    picture_ = {};
    update();
}

void ChartView::askToEdit() {
    const QStringList key{given_.title, given_.x.title};
    Plot shown = given_;
    shown.x.logarithmic = isLogarithmic(Qt::Horizontal);
    shown.y.logarithmic = isLogarithmic(Qt::Vertical);
    askToEditPlot(this, shown, edits_[key], [this, key](const PlotEdits& edits) {
        edits_[key] = edits;
        resetZoom();
    });
}

bool ChartView::isBlank() const {
    return !plot().raster &&
           std::ranges::all_of(plot().series, [](const Series& each) { return each.x.empty(); });
}

int ChartView::nearestIndex(const Series& series, double x) const {
    int nearest = -1;
    double best = std::numeric_limits<double>::infinity();
    const Scale& scale = geometry_.x();
    for (int index = 0; index < std::ssize(series.x); ++index) {
        if (const double apart = std::abs(scale.share(series.x[index]) - scale.share(x));
            apart < best) {
            best = apart;
            nearest = index;
        }
    }
    return nearest;
}

void ChartView::shareView() {
    for (ChartView* chart : *linked_) {
        chart->view_.zoomX = view_.zoomX;
        chart->view_.logarithmicX = view_.logarithmicX;
        chart->replot();
    }
}

void ChartView::shareCrosshair(std::optional<double> x) {
    for (ChartView* chart : *linked_) {
        chart->crosshair_ = x;
        chart->update();
    }
}

void ChartView::setCursorAt(std::optional<double> x) {
    cursor_ = x;
    update();
}

void ChartView::setLogarithmic(Qt::Orientation axis, bool logarithmic) {
    (axis == Qt::Horizontal ? view_.logarithmicX : view_.logarithmicY) = logarithmic;
    resetZoom();
}

bool ChartView::isLogarithmic(Qt::Orientation axis) const {
    return axis == Qt::Horizontal ? view_.logarithmicX.value_or(plot().x.logarithmic)
                                  : view_.logarithmicY.value_or(plot().y.logarithmic);
}

void ChartView::resetZoom() {
    view_.zoomX.reset();
    for (ChartView* chart : *linked_) {
        chart->view_.zoomY.reset();
    }
    shareView();
}

void ChartView::zoomTo(const QRectF& pixels) {
    const QPointF from = geometry_.toValues(pixels.bottomLeft());
    const QPointF to = geometry_.toValues(pixels.topRight());
    if (from.x() < to.x()) {
        view_.zoomX = Interval{from.x(), to.x()};
    }
    if (pixels.height() < geometry_.area().height() && from.y() < to.y()) {
        view_.zoomY = Interval{from.y(), to.y()};
    }
    shareView();
}

Exportable ChartView::exportable() const {
    return isBlank() ? Exportable()
                     : PlotChart::figure(geometry_, size().expandedTo({640, 400}), font());
}

bool ChartView::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        const QString name = chart_.frame().legend().entryAt(help->pos());
        for (const Series& series : plot().series) {
            if (!name.isEmpty() && series.name == name) {
                QToolTip::showText(help->globalPos(),
                                   "<p>" + series.definition.toHtmlEscaped() +
                                       Tr::tr(" <i>Click to hide or show.</i></p>"),
                                   this);
            }
        }
        const bool onTitle = help->y() < geometry_.area().top() && !plot().definition.isEmpty();
        if (onTitle) {
            QToolTip::showText(help->globalPos(), plainToolTip(plot().definition), this);
        }
        if (onTitle || !name.isEmpty() || geometry_.area().contains(help->pos())) {
            return true;
        }
    } else if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange ||
               event->type() == QEvent::Resize) {
        picture_ = {};
    }
    return QWidget::event(event);
}

void ChartView::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    if (isBlank()) {
        paintHint(painter, plot().title, plot().hint);
        return;
    }
    if (picture_.isNull() || picture_.devicePixelRatio() != devicePixelRatioF()) {
        picture_ = QPixmap(size() * devicePixelRatioF());
        picture_.setDevicePixelRatio(devicePixelRatioF());
        QPainter cached(&picture_);
        chart_.paint(cached, size(), font(), theme(), geometry_);
    }
    painter.setOpacity(isEnabled() ? 1 : 0.4); // A disabled chart is out of date.
    painter.drawPixmap(0, 0, picture_);
    paintFrame(painter);
    painter.setRenderHint(QPainter::Antialiasing);
    const QRectF& area = geometry_.area();
    const auto rule = [&](std::optional<double> x, const QPen& pen) {
        const double at = x ? positionOf(*x, 0).x() : -1;
        const bool inside = at >= area.left() - 1 && at <= area.right() + 1;
        if (inside) {
            painter.setPen(pen);
            painter.drawLine(QLineF(at, area.top(), at, area.bottom()));
        }
        return inside;
    };
    rule(cursor_, QPen(theme().ink(0.75), 1.5));
    if (dragged_) {
        painter.fillRect(*dragged_, withAlpha(theme().accent, 0.2));
    } else if (rule(crosshair_, QPen(theme().ink(0.4), 1))) {
        paintReadout(painter);
    }
}

void ChartView::paintReadout(QPainter& painter) const {
    const QRectF& area = geometry_.area();
    const std::optional<QPointF> pointer =
        underMouse() ? std::optional<QPointF>(mapFromGlobal(QCursor::pos())) : std::nullopt;
    const std::optional<QPointF> picked = pickedInScatter(geometry_, *crosshair_, pointer);
    QStringList lines;
    for (const auto& [series, offset, width, hidden] : geometry_.placed()) {
        const int index = picked ? indexAt(series, *picked) : nearestIndex(series, *crosshair_);
        if (index < 0) {
            continue;
        }
        const QPointF at = positionOf(series.x[index] + offset, series.heights()[index]);
        if (!area.adjusted(-2, -2, 2, 2).contains(at) || !std::isfinite(at.y())) {
            continue;
        }
        if (lines.isEmpty()) {
            lines.append((plot().x.title.isEmpty() ? "" : plot().x.title + ": ") +
                         geometry_.x().label(series.x[index]));
        }
        painter.setPen(QPen(theme().series(series.style), 8, Qt::SolidLine, Qt::RoundCap));
        painter.drawPoint(at);
        lines.append(readoutOf(series, index, geometry_.y()));
    }
    if (lines.isEmpty() || !(underMouse() || hasFocus())) {
        return;
    }
    const QString text = (lines << plot().pointAction).join('\n').trimmed();
    constexpr int flags = Qt::AlignLeft | Qt::TextWordWrap;
    QRectF box = painter.boundingRect(QRectF(0, area.top(), width() - 16, 0), flags, text)
                     .adjusted(0, 0, 13, 8);
    const double x = positionOf(*crosshair_, 0).x();
    box.moveLeft(std::max(2.0, x > area.center().x() ? x - box.width() - 10 : x + 10));
    box.moveRight(std::min(box.right(), width() - 2.0));
    box.moveBottom(std::min(box.bottom(), height() - 2.0));
    painter.setPen(theme().ink(0.3));
    painter.setBrush(withAlpha(theme().background, 0.92));
    painter.drawRoundedRect(box, 4, 4);
    painter.setPen(theme().ink(1));
    painter.drawText(box.adjusted(6, 4, -6, 0), flags, text);
}

void ChartView::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton) {
        pressedAt_ = event->position();
    }
}

void ChartView::mouseMoveEvent(QMouseEvent* event) {
    const QRectF& area = geometry_.area();
    const QPointF at = event->position();
    if (pressedAt_ && (at - *pressedAt_).manhattanLength() > QApplication::startDragDistance()) {
        QRectF band = QRectF(*pressedAt_, at).normalized();
        // A flat drag zooms along x alone.
        if (band.height() < 20) {
            band.setTop(area.top() - 1);
            band.setBottom(area.bottom() + 1);
        }
        dragged_ = band & area;
    }
    shareCrosshair(area.contains(at) ? std::optional(geometry_.toValues(at).x()) : std::nullopt);
}

void ChartView::mouseReleaseEvent(QMouseEvent* event) {
    if (dragged_ && dragged_->width() > 4) {
        zoomTo(*dragged_);
    } else if (pressedAt_ && !dragged_) {
        clickAt(event->position());
    }
    pressedAt_.reset();
    dragged_.reset();
    update();
}

void ChartView::clickAt(QPointF pixels) {
    if (const QString name = chart_.frame().legend().entryAt(pixels); !name.isEmpty()) {
        if (!view_.hidden.remove(name)) {
            view_.hidden.insert(name);
        }
        replot();
        return;
    }
    if (!geometry_.area().adjusted(-6, -6, 6, 6).contains(pixels)) {
        return;
    }
    double best = std::numeric_limits<double>::infinity();
    std::optional<std::pair<int, int>> nearest;
    double closest = 12;
    std::optional<std::pair<int, int>> hit;
    for (int place = 0; place < std::ssize(geometry_.placed()); ++place) {
        const auto& [series, offset, width, hidden] = geometry_.placed()[place];
        // Along a line, only the position on the x axis says which point is meant.
        const double heightWeight = series.kind == Series::Kind::Points ? 1 : 0.05;
        for (int index = 0; index < std::ssize(series.x); ++index) {
            const QPointF apart =
                positionOf(series.x[index] + offset, series.heights()[index]) - pixels;
            if (const double far = std::hypot(apart.x(), heightWeight * apart.y()); far < best) {
                best = far;
                nearest = {place, index};
            }
            const double along =
                std::abs(geometry_.toValues(pixels).x() - series.x[index] - offset);
            const bool onBar =
                series.kind == Series::Kind::Bars && along <= width / 2 && apart.y() <= 0;
            if (const double far = onBar ? 0 : std::hypot(apart.x(), apart.y()); far < closest) {
                closest = far;
                hit = {place, index};
            }
        }
    }
    const QPointF values = geometry_.toValues(pixels);
    if (nearest) {
        emit pointClicked(nearest->first, nearest->second);
    }
    emit clicked(values.x(), values.y());
    if (hit) {
        emit pointActivated(hit->first, hit->second);
    }
}

void ChartView::activateHighest() {
    double highest = -std::numeric_limits<double>::infinity();
    std::optional<std::pair<int, int>> found;
    for (int place = 0; place < std::ssize(geometry_.placed()); ++place) {
        const auto& [series, offset, width, hidden] = geometry_.placed()[place];
        const int index = nearestIndex(series, *crosshair_);
        if (index >= 0 && series.heights()[index] > highest) {
            highest = series.heights()[index];
            found = {place, index};
        }
    }
    if (found) {
        emit pointActivated(found->first, found->second);
    }
}

void ChartView::mouseDoubleClickEvent(QMouseEvent*) {
    resetZoom();
}

void ChartView::leaveEvent(QEvent*) {
    shareCrosshair({});
}

void ChartView::stepCursor(int steps) {
    for (int place = 0; place < std::ssize(geometry_.placed()); ++place) {
        const auto& [series, offset, width, hidden] = geometry_.placed()[place];
        if (series.x.empty()) {
            continue;
        }
        const std::optional<double> from = cursor_ ? cursor_ : crosshair_;
        const int current = from ? nearestIndex(series, *from) : -1;
        const int index = std::clamp(current + steps, 0, static_cast<int>(series.x.size()) - 1);
        const QPointF point(series.x[index], series.heights()[index]);
        shareCrosshair(point.x());
        emit pointClicked(place, index);
        emit clicked(point.x(), point.y());
        return;
    }
}

void ChartView::keyPressEvent(QKeyEvent* event) {
    const QRectF& area = geometry_.area();
    if (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right) {
        stepCursor(event->key() == Qt::Key_Left ? -1 : 1);
    } else if (event->key() == Qt::Key_Return && crosshair_) {
        activateHighest();
    } else if (event->key() == Qt::Key_F2 && !isBlank()) {
        askToEdit();
    } else if (event->key() == Qt::Key_Plus) {
        const double x = crosshair_ ? positionOf(*crosshair_, 0).x() : area.center().x();
        zoomTo(area.adjusted((x - area.left()) / 2, 0, (x - area.right()) / 2, 0));
    } else if (event->key() == Qt::Key_Escape && (view_.zoomX || view_.zoomY)) {
        resetZoom();
    } else {
        QWidget::keyPressEvent(event);
    }
}

void ChartView::fillMenu(QMenu& menu) {
    menu.addAction(Tr::tr("Edit &Title, Labels and Ranges…\tF2"), this, &ChartView::askToEdit)
        ->setEnabled(!isBlank());
    for (const Qt::Orientation axis : {Qt::Horizontal, Qt::Vertical}) {
        const bool horizontal = axis == Qt::Horizontal;
        QAction* action = menu.addAction(horizontal ? Tr::tr("Logarithmic &x axis")
                                                    : Tr::tr("Logarithmic &y axis"));
        action->setCheckable(true);
        action->setChecked(isLogarithmic(axis));
        action->setEnabled(!plot().raster &&
                           (horizontal ? plot().x : plot().y).categories.isEmpty());
        connect(action, &QAction::toggled, this,
                [this, axis](bool on) { setLogarithmic(axis, on); });
    }
    menu.addAction(Tr::tr("&Reset zoom"), this, &ChartView::resetZoom)
        ->setEnabled(view_.zoomX || view_.zoomY);
}

} // namespace tightrope::ui
