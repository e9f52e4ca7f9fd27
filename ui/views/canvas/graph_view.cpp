#include "ui/views/canvas/graph_view.h"

#include "ui/support/labels.h"
#include "ui/support/numbers.h"
#include "ui/views/canvas/graph_painter.h"

#include <tightrope/io/text/csv_writer.h>

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

#include <algorithm>
#include <cmath>

namespace tightrope::ui {
namespace {

QString marginalsCsv(const GraphPicture& picture) {
    const FactorGraph& graph = picture.scene.graph();
    CsvWriter csv;
    csv.text("variable").text("state").text("marginal");
    (picture.showsHeat() ? csv.text("distance") : csv).endRow();
    for (int variable = 0; variable < graph.variableCount(); ++variable) {
        const auto weights = picture.distribution(variable);
        for (int state = 0; state < graph.states(variable); ++state) {
            csv.text(graph.variableName(variable)).text(graph.stateName(variable, state));
            csv.number(weights.empty() ? std::nullopt : std::optional(weights[state]));
            (picture.showsHeat() ? csv.number(picture.shading.heat[variable]) : csv).endRow();
        }
    }
    return QString::fromStdString(csv.content());
}

} // namespace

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
    std::erase_if(selection_.variables,
                  [this](int v) { return v >= scene_->graph().variableCount(); });
    std::erase_if(selection_.factors, [this](int f) { return f >= scene_->graph().factorCount(); });
    update();
}

void GraphView::setShading(Shading shading) {
    shading_ = std::move(shading);
    setAccessibleDescription(shading_.caption);
    update();
}

void GraphView::setSelection(Selection selection) {
    selection_ = std::move(selection);
    setScene(scene_);
}

void GraphView::setHint(const QString& hint) {
    hint_ = hint;
    update();
}

GraphPicture GraphView::picture() const {
    return {*scene_, shading_, selection_, {viewport_.centre, viewport_.scale, size()}};
}

void GraphView::fit() {
    viewport_ = Viewport::fitting(*scene_, size());
    fitted_ = true;
    update();
    emit viewportChanged();
}

void GraphView::zoomBy(double factor) {
    zoomAt(QRectF(rect()).center(), factor);
}

void GraphView::zoomAt(QPointF pixel, double factor) {
    const double smallest = std::min(Viewport::fitting(*scene_, size()).scale / 3, 20.0);
    const double scale = std::clamp(viewport_.scale * factor, smallest, 500.0);
    const QPointF anchor = picture().viewport.toScene(pixel);
    moveViewport(anchor + (viewport_.centre - anchor) * viewport_.scale / scale, scale);
}

void GraphView::reveal(int variable) {
    const bool readable = picture().detail() != GraphPicture::Detail::HeatMap;
    if (!readable || !picture().viewport.visible(-0.3).contains(scene_->variableAt(variable))) {
        moveViewport(scene_->variableAt(variable), readable ? viewport_.scale : 56);
    }
}

void GraphView::follow(const GraphView& other) {
    fitted_ = other.fitted_;
    viewport_ = fitted_ ? Viewport::fitting(*scene_, size()) : other.viewport_;
    update();
}

void GraphView::moveViewport(QPointF centre, double scale) {
    viewport_ = {centre, scale, size()};
    fitted_ = false;
    update();
    emit viewportChanged();
}

Exportable GraphView::exportable(const QString& title) const {
    Viewport view = picture().viewport;
    if (fitted_) {
        // No wider than the graph and its caption need.
        const double needed = std::max((scene_->bounds().width() + 1.4) * view.scale,
                                       fontMetrics().horizontalAdvance(shading_.caption) + 20.0);
        view.size.setWidth(std::min(view.size.width(), std::ceil(needed)));
    }
    const auto shading = std::make_shared<const Shading>(shading_);
    return {title, view.size.toSize(),
            [scene = scene_, shading, view, font = font()](QPainter& painter) {
                const Selection none;
                const GraphPicture picture{*scene, *shading, none, view};
                painter.setFont(font);
                painter.fillRect(QRectF({}, view.size), printTheme().background);
                paintGraph(painter, picture, printTheme(), Medium::Export);
                paintCaption(painter, picture, printTheme());
            },
            [scene = scene_, shading, view] { return marginalsCsv({*scene, *shading, {}, view}); }};
}

QString GraphView::describe(const GraphPicture::Hit& hit) const {
    const FactorGraph& graph = scene_->graph();
    if (hit.factor >= 0) {
        QStringList names;
        for (const int variable : graph.scope(hit.factor)) {
            names << toQt(graph.variableName(variable));
        }
        return toQt(graph.factorName(hit.factor)) +
               (names.isEmpty() ? Tr::tr(", a constant")
                                : Tr::tr(" over %1").arg(names.join(", ")));
    }
    if (hit.variable < 0) {
        return {};
    }
    QString text = toQt(graph.variableName(hit.variable));
    const auto weights = picture().distribution(hit.variable);
    for (const int state :
         weights.empty() ? std::vector<int>() : picture().listedStates(hit.variable)) {
        text += '\n' + toQt(graph.stateName(hit.variable, state)) + ": " +
                formatMarginal(weights[state]);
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
    return QWidget::event(event);
}

void GraphView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), theme().background);
    if (scene_->graph().variableCount() == 0) {
        painter.setPen(theme().mutedText);
        painter.drawText(rect().adjusted(16, 0, -16, 0), Qt::AlignCenter | Qt::TextWordWrap, hint_);
    } else {
        paintGraph(painter, picture(), theme(), Medium::Screen);
        paintCaption(painter, picture(), theme());
    }
    painter.setPen(hasFocus() ? blend(theme().accent, theme().background, 0.4) : theme().grid);
    painter.drawRect(rect().adjusted(0, 0, -1, -1));
}

void GraphView::resizeEvent(QResizeEvent* /*event*/) {
    if (fitted_) {
        viewport_ = Viewport::fitting(*scene_, size());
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
