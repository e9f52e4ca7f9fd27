#include "ui/views/canvas/graph_editor.h"

#include "ui/support/theme.h"
#include "ui/support/translation.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>

#include <algorithm>
#include <cmath>
#include <iterator>

namespace tightrope::ui {
namespace {

Selection selectionOf(const GraphPicture::Hit& hit) {
    return hit.variable >= 0 ? Selection{{hit.variable}, {}}
           : hit.factor >= 0 ? Selection{{}, {hit.factor}}
                             : Selection{};
}

template <class SetOperation>
Selection combined(const Selection& first, const Selection& second, SetOperation operation) {
    Selection result;
    operation(first.variables, second.variables, std::back_inserter(result.variables));
    operation(first.factors, second.factors, std::back_inserter(result.factors));
    return result;
}

bool extendsSelection(Qt::KeyboardModifiers modifiers) {
    return modifiers.testAnyFlags(Qt::ShiftModifier | Qt::ControlModifier);
}

} // namespace

GraphEditor::GraphEditor(QWidget* parent) : GraphView(parent) {
    setMouseTracking(true);
}

Point GraphEditor::freeSpot() const {
    const QPointF centre = picture().viewport.centre;
    for (int attempt = 0;; ++attempt) {
        // Try places along a spiral from the centre, which is wider than tall, as the view is.
        const double radius = 0.35 * std::sqrt(attempt);
        const Point spot{centre.x() + 1.8 * radius * std::cos(2.4 * attempt),
                         centre.y() + 0.7 * radius * std::sin(2.4 * attempt)};
        const QRectF wanted = rectAround({spot.x, spot.y}, {1.4, 1.1});
        const auto isInTheWay = [&](int other) { return scene()->room(other).intersects(wanted); };
        if (attempt == 200 || std::ranges::none_of(scene()->variablesNear(wanted), isInTheWay)) {
            return spot;
        }
    }
}

QString GraphEditor::describe(const GraphPicture::Hit& hit) const {
    return GraphView::describe(hit) +
           (hit.state >= 0
                ? Tr::tr("\nClick a state to clamp it on trial, or shift-click to forbid it.")
                : "");
}

void GraphEditor::paintEvent(QPaintEvent* event) {
    GraphView::paintEvent(event);
    if (!press_ || !press_->dragging || press_->scene != scene()) {
        return;
    }
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setBrush(withAlpha(theme().accent, 0.14));
    painter.setPen(QPen(theme().accent, 1.5, Qt::DashLine));
    const int held = press_->hit.variable;
    if (held < 0) {
        painter.drawRect(QRectF(press_->from, press_->to).normalized());
        return;
    }
    const QRectF home = picture().variableBox(held);
    const double corner = std::min(home.width(), home.height()) / 6;
    if (const int target = joinTarget(*press_); target >= 0) {
        painter.setPen(QPen(theme().accent, 3));
        painter.drawLine(home.center(), picture().variableBox(target).center());
        painter.drawRoundedRect(picture().variableBox(target), corner, corner);
        return;
    }
    const QPointF offset = press_->to - press_->from;
    painter.drawLine(home.center(), home.center() + offset);
    const std::vector<int> carried = carriedBy(held);
    for (const int variable :
         std::span(carried).first(std::min<std::size_t>(carried.size(), 300))) {
        painter.drawRoundedRect(picture().variableBox(variable).translated(offset), corner, corner);
    }
}

void GraphEditor::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton && !spaceHeld_) {
        press_ = {event->position(), event->position(), picture().hitAt(event->position()),
                  scene()};
    } else {
        GraphView::mousePressEvent(event);
    }
}

void GraphEditor::mouseMoveEvent(QMouseEvent* event) {
    if (press_) {
        press_->to = event->position();
        press_->dragging = press_->dragging || (press_->to - press_->from).manhattanLength() >=
                                                   QApplication::startDragDistance();
        update();
    } else if (event->buttons() != Qt::NoButton) {
        GraphView::mouseMoveEvent(event);
    } else {
        const bool onState = picture().detail >= GraphPicture::Detail::Cards &&
                             picture().hitAt(event->position()).state >= 0;
        setCursor(onState ? Qt::PointingHandCursor : Qt::ArrowCursor);
    }
}

void GraphEditor::mouseReleaseEvent(QMouseEvent* event) {
    GraphView::mouseReleaseEvent(event);
    if (auto press = std::exchange(press_, std::nullopt); press && press->scene == scene()) {
        press->to = event->position();
        press->dragging ? drop(*press, event->modifiers()) : click(press->hit, event->modifiers());
    }
    update();
}

void GraphEditor::mouseDoubleClickEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton &&
        picture().hitAt(event->position()) == GraphPicture::Hit{}) {
        holdViewport();
        const QPointF at = picture().viewport.toScene(event->position());
        emit variableRequested({at.x(), at.y()});
    } else {
        mousePressEvent(event);
    }
}

void GraphEditor::click(const GraphPicture::Hit& hit, Qt::KeyboardModifiers modifiers) {
    const bool onState = hit.state >= 0 && !picture().showsHeat();
    if (onState && modifiers == Qt::ShiftModifier) {
        emit forbidToggled(hit.variable, hit.state);
    } else if (onState && modifiers == Qt::NoModifier) {
        emit clampToggled({hit.variable}, hit.state);
    } else if (extendsSelection(modifiers)) {
        emit selectionRequested(
            combined(picture().selection, selectionOf(hit), std::ranges::set_symmetric_difference));
    } else {
        emit selectionRequested(selectionOf(hit));
    }
}

void GraphEditor::drop(const Press& press, Qt::KeyboardModifiers modifiers) {
    if (press.hit.variable < 0) {
        const Selection inside = picture().within(QRectF(press.from, press.to).normalized());
        emit selectionRequested(extendsSelection(modifiers)
                                    ? combined(picture().selection, inside, std::ranges::set_union)
                                    : inside);
    } else if (const int target = joinTarget(press); target >= 0) {
        emit factorRequested(press.hit.variable, target);
    } else {
        moveBy(carriedBy(press.hit.variable), (press.to - press.from) / picture().viewport.scale);
    }
}

std::vector<int> GraphEditor::carriedBy(int variable) const {
    return picture().isSelected(variable) ? picture().selection.variables : std::vector{variable};
}

int GraphEditor::joinTarget(const Press& press) const {
    const int target = picture().hitAt(press.to).variable;
    const bool movingGroup = carriedBy(press.hit.variable).size() > 1;
    return target == press.hit.variable || movingGroup ? -1 : target;
}

void GraphEditor::moveBy(std::span<const int> variables, QPointF offset) {
    if (scene()->matrix() != nullptr) {
        return; // Its rows keep their order.
    }
    Layout layout = *scene()->layout();
    for (const int variable : variables) {
        layout[variable] = {layout[variable].x + offset.x(), layout[variable].y + offset.y()};
    }
    holdViewport();
    emit layoutRequested(layout);
}

void GraphEditor::stepSelection(QPointF direction, bool extend) {
    const std::vector<int>& selected = picture().selection.variables;
    const int from = picture().isSelected(stepped_) ? stepped_
                     : selected.empty()             ? -1
                                                    : selected[0];
    const QPointF origin = from < 0 ? picture().viewport.centre : scene()->variableAt(from);
    int best = from;
    double least = std::numeric_limits<double>::infinity();
    for (int variable = 0; variable < scene()->graph().variableCount(); ++variable) {
        const QPointF away = scene()->variableAt(variable) - origin;
        const double ahead = QPointF::dotProduct(away, direction);
        const double cost = std::abs(ahead) + 2 * (away - ahead * direction).manhattanLength();
        if ((from < 0 || ahead > 1e-6) && cost < least && !picture().spotlight.hides(variable)) {
            least = cost;
            best = variable;
        }
    }
    if (best >= 0) {
        stepped_ = best;
        reveal(best);
        const Selection one{{best}, {}};
        emit selectionRequested(extend ? combined(picture().selection, one, std::ranges::set_union)
                                       : one);
    }
}

void GraphEditor::holdViewport() {
    moveViewport(picture().viewport.centre, picture().viewport.scale);
}

void GraphEditor::keyPressEvent(QKeyEvent* event) {
    const QPointF direction = directionOf(event->key());
    const std::vector<int> selected = picture().selection.variables;
    if (event->key() == Qt::Key_Space) {
        spaceHeld_ = true;
    } else if (event->key() == Qt::Key_Escape) {
        if (std::exchange(press_, std::nullopt)) {
            update();
        } else if (picture().spotlight.variables.empty()) {
            emit selectionRequested({});
        } else {
            emit spotlightDismissed();
        }
    } else if (event->key() >= Qt::Key_0 && event->key() <= Qt::Key_9 && !selected.empty()) {
        emit clampToggled(selected, event->key() - Qt::Key_0);
    } else if (direction.isNull() || spaceHeld_) {
        GraphView::keyPressEvent(event);
    } else if (!event->modifiers().testFlag(Qt::ControlModifier)) {
        stepSelection(direction, event->modifiers().testFlag(Qt::ShiftModifier));
    } else if (!selected.empty()) {
        moveBy(selected, direction / 4);
    }
}

void GraphEditor::keyReleaseEvent(QKeyEvent* event) {
    spaceHeld_ = spaceHeld_ && (event->key() != Qt::Key_Space || event->isAutoRepeat());
}

void GraphEditor::focusOutEvent(QFocusEvent* event) {
    spaceHeld_ = false;
    GraphView::focusOutEvent(event);
}

void GraphEditor::contextMenuEvent(QContextMenuEvent* event) {
    const GraphPicture::Hit hit = picture().hitAt(event->pos());
    const bool selected = picture().isSelected(hit.variable) ||
                          std::ranges::binary_search(picture().selection.factors, hit.factor);
    if (event->reason() == QContextMenuEvent::Mouse && !selected && hit != GraphPicture::Hit{}) {
        emit selectionRequested(selectionOf(hit));
    }
    emit menuRequested(event->globalPos());
}

} // namespace tightrope::ui
