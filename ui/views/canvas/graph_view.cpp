#include "ui/views/canvas/graph_view.h"

#include "ui/support/labels.h"
#include "ui/support/numbers.h"
#include "ui/views/canvas/graph_figure.h"
#include "ui/views/canvas/graph_painter.h"
#include "ui/views/canvas/legend.h"

#include <tightrope/model/editing/rule_words.h>

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

#include <algorithm>
#include <cmath>

namespace tightrope::ui {

GraphView::GraphView(QWidget* parent) : QWidget(parent) {
    setAccessibleName(Tr::tr("Factor graph"));
    setFocusPolicy(Qt::StrongFocus);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void GraphView::setModel(std::shared_ptr<const FactorGraph> graph, Layout positions) {
    setScene(std::make_shared<const GraphScene>(
        std::move(graph), std::make_shared<const Layout>(std::move(positions))));
    fit();
}

void GraphView::setMarginals(std::span<const double> marginals, const QString& caption) {
    const auto shown =
        marginals.first(std::min<std::size_t>(marginals.size(), scene_->variableEntries()));
    setShading({.caption = caption, .marginals = {shown.begin(), shown.end()}});
}

void GraphView::setScene(std::shared_ptr<const GraphScene> scene) {
    scene_ = std::move(scene);
    heatMap_ = {};
    std::erase_if(spotlight_.variables,
                  [this](int v) { return v >= scene_->graph().variableCount(); });
    if (fitted_) {
        viewport_ = fittedViewport();
    }
    dropMissingSelection();
}

void GraphView::setShading(Shading shading) {
    shading_ = std::move(shading);
    heatMap_ = {};
    setAccessibleDescription(shading_.caption);
    update();
}

void GraphView::setSelection(Selection selection) {
    selection_ = std::move(selection);
    dropMissingSelection();
}

void GraphView::dropMissingSelection() {
    std::erase_if(selection_.variables,
                  [this](int v) { return v >= scene_->graph().variableCount(); });
    std::erase_if(selection_.factors, [this](int f) { return f >= scene_->graph().factorCount(); });
    update();
}

void GraphView::setSpotlight(Spotlight spotlight) {
    std::erase_if(spotlight.variables,
                  [this](int v) { return v >= scene_->graph().variableCount(); });
    const bool wasOff = spotlight_.variables.empty();
    if (wasOff && spotlight.variables.empty()) {
        return;
    }
    if (wasOff) {
        beforeSpotlight_ = fitted_ ? std::nullopt : std::optional(viewport_);
    }
    spotlight_ = std::move(spotlight);
    heatMap_ = {};
    if (spotlight_.variables.empty() && beforeSpotlight_) {
        moveViewport(beforeSpotlight_->centre, beforeSpotlight_->scale);
    } else {
        fit();
    }
}

void GraphView::setHint(const QString& hint) {
    hint_ = hint;
    update();
}

GraphPicture GraphView::picture() const {
    return {*scene_, shading_, selection_, spotlight_, {viewport_.centre, viewport_.scale, size()}};
}

Viewport GraphView::fittedViewport() const {
    return Viewport::fitting(*scene_, size(), spotlight_.variables);
}

void GraphView::fit() {
    viewport_ = fittedViewport();
    fitted_ = true;
    update();
    emit viewportChanged();
}

void GraphView::zoomBy(double factor) {
    zoomAt(QRectF(rect()).center(), factor);
}

void GraphView::zoomAt(QPointF pixel, double factor) {
    const double smallest = std::min(Viewport::fitting(*scene_, size()).scale / 3, 20.0);
    const double scale = std::clamp(viewport_.scale * factor, smallest, 50 / scene_->em());
    const QPointF anchor = picture().viewport.toScene(pixel);
    moveViewport(anchor + (viewport_.centre - anchor) * viewport_.scale / scale, scale);
}

void GraphView::reveal(int variable) {
    const bool readable = picture().detail != GraphPicture::Detail::HeatMap;
    if (!readable || !picture().viewport.visible(-0.3).contains(scene_->variableAt(variable))) {
        moveViewport(scene_->variableAt(variable), readable ? viewport_.scale : 10 / scene_->em());
    }
}

void GraphView::follow(const GraphView& other) {
    fitted_ = other.fitted_;
    viewport_ = fitted_ ? fittedViewport() : other.viewport_;
    update();
}

void GraphView::moveViewport(QPointF centre, double scale) {
    viewport_ = {centre, scale, size()};
    fitted_ = false;
    update();
    emit viewportChanged();
}

Exportable GraphView::exportable(const QString& title) const {
    Spotlight part = spotlight_;
    if (!fitted_ && part.variables.empty()) {
        const QRectF visible = picture().viewport.visible(0);
        part.variables = scene_->variablesNear(visible);
        std::erase_if(part.variables, [&](int variable) {
            return !visible.contains(scene_->variableAt(variable));
        });
    }
    if (std::ssize(part.variables) == scene_->graph().variableCount()) {
        part = {};
    }
    return graphFigure(title, scene_, shading_, std::move(part));
}

QString GraphView::describe(const GraphPicture::Hit& hit) const {
    const FactorGraph& graph = scene_->graph();
    if (hit.factor >= 0) {
        const auto scope = graph.scope(hit.factor);
        return toQt(factorTitle(graph, hit.factor)) +
               (scope.empty() ? Tr::tr(", a constant")
                              : Tr::tr(" over %1").arg(toQt(namesInBrief(graph, scope)))) +
               (graph.isSwitchedOff(hit.factor)   ? Tr::tr("\nSwitched off")
                : !picture().isBroken(hit.factor) ? ""
                : shading_.showsConflict          ? Tr::tr("\nPart of the conflict")
                                                  : Tr::tr("\nBroken by this answer"));
    }
    if (hit.variable < 0) {
        return {};
    }
    QString text = toQt(graph.variableName(hit.variable));
    const auto weights = picture().distribution(hit.variable);
    std::vector<int> states = picture().listedStates(hit.variable);
    if (hit.state >= 0 && std::ranges::count(states, hit.state) == 0) {
        states.push_back(hit.state);
    }
    for (const int state : states) {
        text +=
            '\n' + toQt(graph.stateName(hit.variable, state)) +
            (weights.empty() ? ""
                             : ": " + (shading_.areProbabilities ? formatPercent(weights[state])
                                                                 : formatMarginal(weights[state])));
    }
    if (const int rest = graph.states(hit.variable) - static_cast<int>(states.size()); rest > 0) {
        text += '\n' + moreStatesText(rest);
    }
    return text;
}

bool GraphView::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        const QString text = describe(picture().hitAt(help->pos()));
        QToolTip::showText(help->globalPos(), text.isEmpty() ? text : plainToolTip(text), this);
        return true;
    }
    if (event->type() == QEvent::PaletteChange) {
        heatMap_ = {};
    }
    return QWidget::event(event);
}

void GraphView::paintCaptions(QPainter& painter) const {
    const GraphPicture shown = picture();
    const QColor plate = withAlpha(theme().background, 0.92);
    const QRect room = rect().adjusted(8, 4, -8, 0);
    if (const QString caption = captionOf(shown); !caption.isEmpty()) {
        const QRect box = fontMetrics().boundingRect(room, Qt::TextWordWrap, caption);
        painter.fillRect(box.adjusted(-8, -4, 4, 2), plate);
        painter.setPen(theme().mutedText);
        painter.drawText(room, Qt::TextWordWrap, caption);
    }
    const Legend legend(shown, theme(), room.width(), height() > 1.2 * width() ? 4 : 1);
    if (legend.height() > 0 && height() > 160) {
        const double top = height() - legend.height() - 2;
        painter.fillRect(QRectF(0, top, width(), height()), plate);
        legend.paint(painter, QPointF(room.left(), top));
    }
}

void GraphView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), theme().background);
    if (scene_->graph().variableCount() == 0) {
        painter.setPen(theme().mutedText);
        painter.drawText(rect().adjusted(16, 0, -16, 0), Qt::AlignCenter | Qt::TextWordWrap, hint_);
    } else {
        paintGraph(painter, picture(), theme(), Medium::Screen, &heatMap_);
        paintCaptions(painter);
    }
    painter.setPen(hasFocus() ? blend(theme().accent, theme().background, 0.4) : theme().grid);
    painter.drawRect(rect().adjusted(0, 0, -1, -1));
}

void GraphView::resizeEvent(QResizeEvent* /*event*/) {
    if (fitted_) {
        viewport_ = fittedViewport();
    }
}

void GraphView::wheelEvent(QWheelEvent* event) {
    zoomAt(event->position(), std::pow(1.25, event->angleDelta().y() / 120.0));
}

void GraphView::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::RightButton) {
        pannedFrom_ = event->position();
        setCursor(Qt::ClosedHandCursor);
    }
}

void GraphView::mouseMoveEvent(QMouseEvent* event) {
    if (pannedFrom_) {
        const QPointF moved = event->position() - *std::exchange(pannedFrom_, event->position());
        moveViewport(viewport_.centre - moved / viewport_.scale, viewport_.scale);
    }
}

void GraphView::mouseReleaseEvent(QMouseEvent* /*event*/) {
    pannedFrom_.reset();
    unsetCursor();
}

QPointF GraphView::directionOf(int key) {
    return key == Qt::Key_Left    ? QPointF(-1, 0)
           : key == Qt::Key_Right ? QPointF(1, 0)
           : key == Qt::Key_Up    ? QPointF(0, -1)
           : key == Qt::Key_Down  ? QPointF(0, 1)
                                  : QPointF();
}

void GraphView::keyPressEvent(QKeyEvent* event) {
    if (const QPointF direction = directionOf(event->key()); !direction.isNull()) {
        moveViewport(viewport_.centre + direction * 60 / viewport_.scale, viewport_.scale);
    } else if (event->key() == Qt::Key_Plus || event->key() == Qt::Key_Equal) {
        zoomBy(1.25);
    } else if (event->key() == Qt::Key_Minus) {
        zoomBy(0.8);
    } else if (event->key() == Qt::Key_Home) {
        fit();
    } else {
        QWidget::keyPressEvent(event);
    }
}

} // namespace tightrope::ui
