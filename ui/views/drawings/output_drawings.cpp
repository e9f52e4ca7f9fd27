#include "ui/views/drawings/output_drawings.h"

#include <tightrope/model/layout/layout.h>

#include <QPainter>
#include <QPainterPath>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace tightrope::ui {

namespace {

QString frequencyText(double frequency) {
    return frequency < 0.005 ? "<1%" : QString::number(qRound(100 * frequency)) + '%';
}

class OutputPainter {
public:
    OutputPainter(QPainter& painter, const Theme& colours, const OutputFrame& frame,
                  const std::vector<DrawnElement>& elements)
        : painter_(painter), colours_(colours), frame_(frame), elements_(elements),
          count_(static_cast<int>(frame.names.size())), line_(painter.fontMetrics().height()) {}

    /// A ring keeps each node in the same place in every picture.
    void paintRing(const QRectF& area) {
        const double reach = std::min(area.width(), area.height()) / 2;
        const double radius = std::clamp(2.2 * reach / count_, 3.0, 0.14 * reach + 3);
        std::vector<QPointF> places;
        for (int node = 0; node < count_; ++node) {
            const double angle = 2 * std::numbers::pi * node / count_;
            places.push_back(area.center() +
                             (reach - radius) * QPointF(std::sin(angle), -std::cos(angle)));
        }
        paintGraph(places, radius, 0.12);
    }

    void paintLayers(const QRectF& area) {
        std::vector<Element> skeleton = frame_.skeleton;
        if (skeleton.empty()) {
            std::ranges::transform(elements_, std::back_inserter(skeleton), &DrawnElement::element);
        }
        std::vector<std::pair<int, int>> arcs;
        std::ranges::transform(skeleton, std::back_inserter(arcs),
                               [](Element arc) { return std::pair(arc.from, arc.to); });
        std::vector<QPointF> places;
        for (const auto [x, y] : treeLayout(count_, arcs)) {
            places.emplace_back(x, y);
        }
        // The first leaf and the root lie half a step from the sides.
        const double halfColumn = area.width() * std::ranges::min(places, {}, &QPointF::x).x();
        const double halfRow = area.height() * std::ranges::min(places, {}, &QPointF::y).y();
        for (QPointF& at : places) {
            at = area.topLeft() + QPointF(at.x() * area.width(), at.y() * area.height());
        }
        paintGraph(places, std::clamp(std::min(0.9 * halfColumn, 0.6 * halfRow), 2.0, 0.8 * line_),
                   0.03);
    }

    void paintGraph(const std::vector<QPointF>& places, double radius, double bending) {
        std::vector<QPainterPath> paths;
        for (const DrawnElement& drawn : elements_) {
            const QPointF from = places[drawn.element.from];
            const QPointF to = places[drawn.element.to];
            // Bending to one side keeps an arc apart from its reverse.
            const QPointF bend =
                (from + to) / 2 + bending * QPointF(from.y() - to.y(), to.x() - from.x());
            const auto rim = [&](QPointF centre) {
                return centre + (bend - centre) * (radius + 2) / QLineF(centre, bend).length();
            };
            paths.emplace_back(rim(from)).quadTo(bend, rim(to));
        }
        paintArcs(paths, 0.6);
        for (int node = 0; node < count_; ++node) {
            painter_.setPen(QPen(colours_.ink(0.6), 1.5));
            painter_.setBrush(colours_.ink(0.06));
            painter_.drawEllipse(places[node], radius, radius);
            complete_ = complete_ && radius >= 5;
            if (radius >= 5) {
                painter_.save();
                painter_.translate(places[node]);
                const double shrink = std::min(1.0, 1.7 * radius / line_);
                painter_.scale(shrink, shrink);
                write({}, frame_.names[node], colours_.ink(1));
                painter_.restore();
            }
        }
    }

    void paintSentence(const QRectF& whole) {
        std::vector<double> centres;
        double width = 0;
        for (const QString& word : frame_.names) {
            const double room =
                std::max(1.8 * line_, painter_.fontMetrics().horizontalAdvance(word) + 10.0);
            centres.push_back(width + room / 2);
            width += room;
        }
        // A short sentence spreads out, and a long one takes two lines in turn to stay legible.
        const bool staggered = width > 1.35 * whole.width();
        const double spread =
            staggered ? 0.6 : std::clamp(whole.width() / (1.25 * width), 1.0, 3.0);
        for (double& centre : centres) {
            centre *= spread;
        }
        const double margin = staggered ? 2 * line_ : 0;
        width *= spread;
        const double scale = std::min(1.25, whole.width() / (width + margin));
        painter_.save();
        painter_.translate(whole.center().x() - scale * width / 2, whole.top());
        painter_.scale(scale, scale);
        const double floor = whole.height() / scale - (staggered ? 2.2 : 1.2) * line_;
        int longest = 1;
        for (const DrawnElement& drawn : elements_) {
            if (drawn.element.from >= 0) {
                longest = std::max(longest, std::abs(drawn.element.from - drawn.element.to));
            }
        }
        std::vector<QPainterPath> paths;
        for (const DrawnElement& drawn : elements_) {
            const auto [head, word] = drawn.element;
            const QPointF to(centres[word], floor);
            if (head < 0) {
                paths.emplace_back(QPointF(to.x(), line_)).lineTo(to);
                write({to.x(), line_ / 2}, "root", colours_.ink(0.7));
                continue;
            }
            const QPointF from(centres[head] + (word > head ? 6 : -6), floor);
            const double share = std::pow(1.0 * std::abs(head - word) / longest, 0.65);
            const QPointF rise(0, -1.3 * share * std::min(floor - line_, 3.0 * line_ * longest));
            paths.emplace_back(from).cubicTo(from + rise, to + rise, to);
        }
        paintArcs(paths, 0.5);
        for (int word = 0; word < count_; ++word) {
            write({centres[word], floor + (staggered && word % 2 == 1 ? 1.7 : 0.7) * line_},
                  frame_.names[word], colours_.ink(1));
        }
        painter_.restore();
    }

    /// A tile for each item or variable.
    void paintTiles(const QRectF& area) {
        // The tiles are so shaped that one three lines high holds the longest name.
        double widest = 0;
        for (int index = 0; index < count_; ++index) {
            for (const QString& name :
                 (index < std::ssize(frame_.states) ? frame_.states[index] : QStringList()) +
                     QStringList{frame_.names[index]}) {
                widest = std::max(widest, 1.0 * painter_.fontMetrics().horizontalAdvance(name));
            }
        }
        const double aspect = std::max(frame_.kind == OutputCanvas::Kind::Set ? 1 : 1.8,
                                       (widest + line_) / (3 * line_));
        const int columns =
            std::clamp(qRound(std::ceil(std::sqrt(count_ * area.width() / area.height() / aspect))),
                       1, count_);
        const int rows = (count_ + columns - 1) / columns;
        const double height =
            std::min({area.width() / columns / aspect, area.height() / rows, 5 * line_});
        const QSizeF size(aspect * height, height);
        const QPointF corner = area.center() - QPointF(columns * size.width(), rows * height) / 2;
        std::vector<const DrawnElement*> chosen(count_);
        for (const DrawnElement& drawn : elements_) {
            const DrawnElement*& held = chosen[drawn.element.to];
            held = held == nullptr || drawn.frequency > held->frequency ? &drawn : held;
        }
        for (int index = 0; index < count_; ++index) {
            const QPointF place = QPoint(index % columns, index / columns);
            const QRectF tile(corner + QPointF(place.x() * size.width(), place.y() * height), size);
            paintTile(tile.adjusted(0.07 * height, 0.07 * height, -0.07 * height, -0.07 * height),
                      index, chosen[index]);
        }
    }

    /// Whether there was room for every name.
    bool isComplete() const { return complete_; }

private:
    QColor colourOf(const DrawnElement& drawn) const {
        return colours_.series(drawn.wrong ? 5 : 0);
    }

    void write(QPointF centre, const QString& text, const QColor& colour, bool backed = false) {
        QRectF box(0, 0, painter_.fontMetrics().horizontalAdvance(text) + 4, line_);
        box.moveCenter(centre);
        if (backed) {
            painter_.fillRect(box.adjusted(0, 1, 0, -1), withAlpha(colours_.background, 0.85));
        }
        painter_.setPen(colour);
        painter_.drawText(box, Qt::AlignCenter | Qt::TextDontClip, text);
    }

    void paintArcs(const std::vector<QPainterPath>& paths, double labelAt) {
        for (std::size_t index = 0; index < paths.size(); ++index) {
            const DrawnElement& drawn = elements_[index];
            const QPainterPath& path = paths[index];
            const double weight = drawn.frequency ? 0.8 + 3.5 * *drawn.frequency : 2;
            const QColor colour =
                withAlpha(colourOf(drawn), std::min(1.0, 0.2 + 1.5 * drawn.frequency.value_or(1)));
            if (drawn.fresh) {
                painter_.strokePath(path,
                                    QPen(withAlpha(colour, 0.25), 11, Qt::SolidLine, Qt::RoundCap));
            }
            painter_.strokePath(
                path,
                QPen(colour, weight, drawn.wrong ? Qt::DashLine : Qt::SolidLine, Qt::FlatCap));
            const QPointF tip = path.pointAtPercent(1);
            const QLineF shaft(path.pointAtPercent(0.96), tip);
            const QPointF along =
                (shaft.p2() - shaft.p1()) * (5 + 2 * weight) / std::max(1e-6, shaft.length());
            const QPointF across(-0.45 * along.y(), 0.45 * along.x());
            painter_.setPen(Qt::NoPen);
            painter_.setBrush(colour);
            painter_.drawPolygon(
                QPolygonF({tip + 0.2 * along, tip - along + across, tip - along - across}));
        }
        for (std::size_t index = 0; index < paths.size(); ++index) {
            const DrawnElement& drawn = elements_[index];
            const QPointF middle = paths[index].pointAtPercent(labelAt);
            if (drawn.wrong && !drawn.frequency) {
                painter_.setPen(Qt::NoPen);
                painter_.setBrush(colours_.background);
                const double arm = std::min(4.0, paths[index].length() / 9);
                painter_.drawEllipse(middle, 2 * arm, 2 * arm);
                painter_.setPen(QPen(colourOf(drawn), 0.6 * arm));
                painter_.drawLine(middle + QPointF(-arm, -arm), middle + QPointF(arm, arm));
                painter_.drawLine(middle + QPointF(-arm, arm), middle + QPointF(arm, -arm));
            }
        }
        labelFrequencies(paths, labelAt);
    }

    /// The most frequent arcs choose their places first, and a label with no room is left out.
    void labelFrequencies(const std::vector<QPainterPath>& paths, double labelAt) {
        std::vector<std::size_t> order(paths.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, std::greater(),
                                 [&](std::size_t index) { return elements_[index].frequency; });
        std::vector<QRectF> taken;
        for (const std::size_t index : order) {
            const double frequency = elements_[index].frequency.value_or(0);
            if (frequency < 0.15 || (count_ > 12 && frequency >= 0.95)) {
                continue;
            }
            const QString text = frequencyText(frequency);
            QRectF box(0, 0, painter_.fontMetrics().horizontalAdvance(text) + 4, line_);
            for (const double shift : {0.0, -0.15, 0.15, -0.3}) {
                box.moveCenter(paths[index].pointAtPercent(labelAt + shift));
                if (std::ranges::none_of(
                        taken, [&](const QRectF& other) { return other.intersects(box); })) {
                    write(taken.emplace_back(box).center(), text, colours_.ink(1), true);
                    break;
                }
            }
        }
    }

    void paintTile(const QRectF& tile, int index, const DrawnElement* drawn) {
        QStringList lines{frame_.names[index]};
        painter_.setPen(QPen(colours_.ink(0.2), 1));
        painter_.setBrush(Qt::NoBrush);
        if (drawn != nullptr) {
            const double share = drawn->frequency.value_or(1);
            const QColor colour = colourOf(*drawn);
            painter_.fillRect(tile.adjusted(0, (1 - share) * tile.height(), 0, 0),
                              withAlpha(colour, 0.28));
            painter_.setPen(QPen(colour, drawn->fresh ? 5 : 1 + 1.5 * share,
                                 drawn->wrong ? Qt::DashLine : Qt::SolidLine));
            QStringList notes;
            if (frame_.kind == OutputCanvas::Kind::Labelling) {
                notes << frame_.states[index].value(drawn->element.from);
            }
            if (drawn->frequency || drawn->wrong) {
                notes << (drawn->frequency ? frequencyText(share) : "✗");
            }
            lines << notes.join(' ');
            lines.removeAll({});
        }
        painter_.drawRect(tile);
        const qsizetype wanted = lines.size();
        lines = lines.mid(
            std::max(0, static_cast<int>(lines.size() - tile.height() / line_ + 1 - 1e-9)));
        lines.removeIf([&](const QString& text) {
            return painter_.fontMetrics().horizontalAdvance(text) > tile.width() - 2;
        });
        complete_ = complete_ && lines.size() == wanted;
        painter_.setPen(colours_.ink(drawn != nullptr ? 1 : 0.5));
        painter_.drawText(tile, Qt::AlignCenter, lines.join('\n'));
    }

    QPainter& painter_;
    const Theme& colours_;
    const OutputFrame& frame_;
    const std::vector<DrawnElement>& elements_;
    int count_;
    double line_;
    bool complete_ = true;
};

} // namespace

std::vector<DrawnElement> markedElements(const std::vector<Element>& output,
                                         const std::vector<Element>& truth,
                                         const std::vector<Element>* before) {
    std::vector<DrawnElement> marked;
    marked.reserve(output.size());
    for (const Element& element : output) {
        marked.push_back({element, !truth.empty() && std::ranges::count(truth, element) == 0,
                          before != nullptr && std::ranges::count(*before, element) == 0});
    }
    return marked;
}

Picture::Drawing outputDrawing(OutputFrame frame, std::vector<DrawnElement> elements,
                               QString caption) {
    return [frame = std::move(frame), elements = std::move(elements), caption = std::move(caption)](
               QPainter& painter, const QRectF& whole, const Theme& colours) {
        painter.setPen(colours.ink(0.75));
        QRectF written;
        painter.drawText(whole, Qt::AlignBottom | Qt::AlignLeft | Qt::TextWordWrap, caption,
                         &written);
        const QRectF area = whole.adjusted(2, 2, -2, -written.height() - 6);
        if (frame.names.isEmpty() || area.height() < 20) {
            return frame.names.isEmpty();
        }
        OutputPainter output(painter, colours, frame, elements);
        constexpr int mostOnRing = 12;
        if (frame.kind == OutputCanvas::Kind::Tree && frame.names.size() > mostOnRing) {
            output.paintLayers(area);
        } else if (frame.kind == OutputCanvas::Kind::Tree ||
                   frame.kind == OutputCanvas::Kind::Dag) {
            output.paintRing(area);
        } else if (frame.kind == OutputCanvas::Kind::Parse) {
            output.paintSentence(area);
        } else {
            output.paintTiles(area);
        }
        return output.isComplete();
    };
}

} // namespace tightrope::ui
