#include "ui/views/canvas/polytope_view.h"

#include "ui/support/labels.h"

#include <tightrope/io/tables/exploration_csv.h>

#include <QAction>
#include <QMouseEvent>
#include <QPainter>

#include <algorithm>
#include <cmath>

namespace tightrope::ui {
namespace {

const Outline& relaxedOutline(const Projection& projection) {
    return projection.tightened ? *projection.tightened : projection.local;
}

QPointF unitLength(QPointF vector) {
    return vector / std::max(std::hypot(vector.x(), vector.y()), 1e-300);
}

} // namespace

/// The picture at one size, apart from the widget so that an export can keep it.
class PolytopeView::Drawing {
public:
    Drawing(const PolytopeView& view, QSizeF size)
        : projection_(view.projection_), objective_(view.objective_), xTitle_(view.xTitle_),
          yTitle_(view.yTitle_), font_(view.font()), line_(view.fontMetrics().height()) {
        frame_ = QRectF(QPointF(line_ + 8, 6),
                        QPointF(size.width() - 11.5 * line_, size.height() - line_ - 6));
        QPolygonF corners;
        for (const ProjectedVertex& vertex : projection_->local) {
            corners << QPointF(vertex.at.x, vertex.at.y);
        }
        extent_ = corners.boundingRect();
        const auto stretch = [](double pixels, double units) {
            return pixels / (units > 1e-12 ? units : 1);
        };
        scale_ = {stretch(std::min(frame_.width() - 40, 1.9 * frame_.height()), extent_.width()),
                  stretch(frame_.height() - 30, extent_.height())};
    }

    QPointF centre() const { return frame_.center(); }
    /// On screen the objective's level lines stand square to its arrow, whatever the axes' scales.
    QPointF arrow() const {
        return unitLength({objective_.x / scale_.x, -objective_.y / scale_.y});
    }
    Point objectiveAlong(QPointF direction) const {
        const QPointF weights =
            unitLength({direction.x() * scale_.x, -direction.y() * scale_.y}) * std::sqrt(2.0);
        return {weights.x(), weights.y()};
    }

    void paint(QPainter& painter, const Theme& colours) const {
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setFont(font_);
        paintAxes(painter, colours);
        const auto tint = [&](const QColor& colour, double share) {
            return blend(colours.background, colour, share);
        };
        const bool cut = projection_->tightened.has_value();
        paintOutline(
            painter, projection_->local,
            QPen(cut ? colours.mutedText : colours.relaxed, 1.5, cut ? Qt::DotLine : Qt::DashLine),
            cut ? QBrush(colours.grid, Qt::BDiagPattern) : QBrush(tint(colours.relaxed, 0.14)));
        if (cut) {
            paintOutline(painter, *projection_->tightened, QPen(colours.relaxed, 1.5, Qt::DashLine),
                         tint(colours.relaxed, 0.14));
        }
        paintOutline(painter, projection_->marginal, QPen(colours.exact, 1.5),
                     tint(colours.exact, 0.22));
        for (const Outline* outline : {&relaxedOutline(*projection_), &projection_->marginal}) {
            const bool exact = outline == &projection_->marginal;
            for (const ProjectedVertex& vertex : *outline) {
                paintVertex(painter, colours, toScreen(vertex.at), vertex.integral,
                            outline->size() > 30 ? 2 : 3.5);
            }
            if (const ProjectedVertex* best = furthestVertex(*outline, objective_)) {
                paintOptimum(painter, exact ? colours.exact : colours.relaxed, toScreen(best->at),
                             exact ? 7 : 10);
            }
        }
        paintArrow(painter, colours);
        paintKey(painter, colours);
    }

private:
    QPointF toScreen(Point point) const {
        return centre() + QPointF((point.x - extent_.center().x()) * scale_.x,
                                  (extent_.center().y() - point.y) * scale_.y);
    }

    void paintAxes(QPainter& painter, const Theme& colours) const {
        painter.setPen(colours.grid);
        painter.drawPolyline(
            QPolygonF({frame_.topLeft(), frame_.bottomLeft(), frame_.bottomRight()}));
        painter.setPen(colours.mutedText);
        const auto title = [&](const QString& name, double from, double to, double room) {
            const QString ranged = Tr::tr("%1, %2 to %3")
                                       .arg(name)
                                       .arg(from + 0.0, 0, 'g', 3)
                                       .arg(to + 0.0, 0, 'g', 3);
            return painter.fontMetrics().horizontalAdvance(ranged) <= room ? ranged : name;
        };
        painter.drawText(QRectF(frame_.left(), frame_.bottom() + 2, frame_.width(), line_),
                         Qt::AlignCenter,
                         title(xTitle_, extent_.left(), extent_.right(), frame_.width()));
        painter.save();
        painter.translate(4, frame_.bottom());
        painter.rotate(-90);
        painter.drawText(QRectF(0, 0, frame_.height(), line_), Qt::AlignCenter,
                         title(yTitle_, extent_.top(), extent_.bottom(), frame_.height()));
        painter.restore();
    }

    void paintOutline(QPainter& painter, const Outline& outline, const QPen& pen,
                      const QBrush& fill) const {
        QPolygonF corners;
        for (const ProjectedVertex& vertex : outline) {
            corners << toScreen(vertex.at);
        }
        painter.setPen(pen);
        painter.setBrush(fill);
        painter.drawPolygon(corners);
    }

    static void paintVertex(QPainter& painter, const Theme& colours, QPointF at, bool integral,
                            double radius) {
        painter.setPen(QPen(integral ? colours.exact : colours.relaxed, 1.5));
        painter.setBrush(integral ? colours.exact : colours.background);
        if (integral) {
            painter.drawEllipse(at, radius, radius);
        } else {
            const double reach = radius * 1.4;
            painter.drawPolygon(QPolygonF({at + QPointF(reach, 0), at + QPointF(0, reach),
                                           at - QPointF(reach, 0), at - QPointF(0, reach)}));
        }
    }

    void paintOptimum(QPainter& painter, const QColor& colour, QPointF at, double radius) const {
        const QPointF along(-arrow().y(), arrow().x());
        painter.setPen(QPen(colour, 1));
        // Shortened by hand, since SVG export ignores clipping.
        const auto end = [&](QPointF way) {
            double length = 55;
            while (length > 0 && !frame_.contains(at + length * way)) {
                --length;
            }
            return at + length * way;
        };
        painter.drawLine(end(-along), end(along));
        painter.setPen(QPen(colour, 2));
        painter.setBrush(Qt::NoBrush);
        painter.drawEllipse(at, radius, radius);
    }

    void paintArrow(QPainter& painter, const Theme& colours) const {
        const QPointF tip = centre() + arrow() * frame_.height() * 0.26;
        const QPointF across(-arrow().y(), arrow().x());
        painter.setPen(QPen(colours.text, 2));
        painter.setBrush(colours.text);
        painter.drawLine(centre(), tip);
        painter.drawPolygon(
            QPolygonF({tip, tip - 9 * arrow() + 4 * across, tip - 9 * arrow() - 4 * across}));
    }

    void paintKey(QPainter& painter, const Theme& colours) const {
        QPointF at(frame_.right() + 18, frame_.top() + line_);
        const auto label = [&](const QString& text) {
            painter.setPen(colours.text);
            painter.drawText(at + QPointF(16, 0.3 * line_), text);
            at.ry() += line_ + 4;
        };
        const auto stroke = [&](const QColor& colour, Qt::PenStyle style, const QString& text) {
            painter.setPen(QPen(colour, 1.5, style));
            painter.drawLine(at - QPointF(9, 0), at + QPointF(9, 0));
            label(text);
        };
        stroke(colours.exact, Qt::SolidLine, Tr::tr("Marginal polytope"));
        stroke(colours.relaxed, Qt::DashLine,
               projection_->tightened ? Tr::tr("Tightened polytope") : Tr::tr("Local polytope"));
        if (projection_->tightened) {
            stroke(colours.mutedText, Qt::DotLine, Tr::tr("Local, now cut off"));
        }
        paintVertex(painter, colours, at, true, 3.5);
        label(Tr::tr("Integral vertex"));
        paintVertex(painter, colours, at, false, 3.5);
        label(Tr::tr("Fractional vertex"));
        painter.setPen(QPen(colours.text, 2));
        painter.setBrush(Qt::NoBrush);
        painter.drawEllipse(at, 6, 6);
        label(Tr::tr("Optimum"));
    }

    std::shared_ptr<const Projection> projection_;
    Point objective_;
    QString xTitle_;
    QString yTitle_;
    QFont font_;
    double line_;
    QRectF frame_;
    QRectF extent_;
    Point scale_; ///< Pixels for one unit of each axis.
};

PolytopeView::PolytopeView() {
    setAccessibleName(Tr::tr("Polytopes"));
    setAccessibleDescription(
        Tr::tr("The left and right keys turn the objective, and Home resets it."));
    addAction(Tr::tr("Reset the Objective"), QKeySequence(Qt::Key_Home), this, [this] {
        objective_ = {1, 1};
        update();
        emit objectiveMoved();
    })->setShortcutContext(Qt::WidgetShortcut);
}

void PolytopeView::setProjection(std::optional<Projection> projection, const QString& hint) {
    projection_ = projection ? std::make_shared<const Projection>(*std::move(projection)) : nullptr;
    hint_ = hint;
    setCursor(projection_ ? Qt::CrossCursor : Qt::ArrowCursor);
    update();
}

void PolytopeView::setAxisTitles(const QString& x, const QString& y) {
    xTitle_ = x;
    yTitle_ = y;
}

const ProjectedVertex* PolytopeView::relaxedOptimum() const {
    return projection_ ? furthestVertex(relaxedOutline(*projection_), objective_) : nullptr;
}

const ProjectedVertex* PolytopeView::exactOptimum() const {
    return projection_ ? furthestVertex(projection_->marginal, objective_) : nullptr;
}

Exportable PolytopeView::exportable() const {
    if (!projection_) {
        return {};
    }
    const QSize size(680, 380);
    return {
        Tr::tr("Polytopes"), size,
        [kept = Drawing(*this, size), size](QPainter& painter) {
            painter.fillRect(QRect({}, size), printTheme().background);
            kept.paint(painter, printTheme());
        },
        [projection = projection_] { return QString::fromStdString(projectionCsv(*projection)); }};
}

void PolytopeView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    if (!projection_) {
        paintHint(painter, {}, hint_);
        return;
    }
    painter.fillRect(rect(), theme().background);
    Drawing(*this, size()).paint(painter, theme());
    paintFrame(painter);
}

void PolytopeView::aimAt(QPointF direction) {
    if (!direction.isNull()) {
        objective_ = Drawing(*this, size()).objectiveAlong(direction);
        update();
        emit objectiveMoved();
    }
}

void PolytopeView::mousePressEvent(QMouseEvent* event) {
    mouseMoveEvent(event);
}

void PolytopeView::mouseMoveEvent(QMouseEvent* event) {
    if (projection_ && event->buttons() == Qt::LeftButton) {
        aimAt(event->position() - Drawing(*this, size()).centre());
    }
}

void PolytopeView::keyPressEvent(QKeyEvent* event) {
    if (projection_ && (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right)) {
        aimAt(QTransform()
                  .rotate(event->key() == Qt::Key_Left ? -5 : 5)
                  .map(Drawing(*this, size()).arrow()));
    } else {
        QWidget::keyPressEvent(event);
    }
}

} // namespace tightrope::ui
