#include "ui/views/canvas/matrix_painter.h"

#include "ui/support/labels.h"

#include <tightrope/model/editing/rule_words.h>
#include <tightrope/model/marginals.h>

#include <QPainter>

#include <algorithm>

namespace tightrope::ui {
namespace {

class MatrixPainter {
public:
    MatrixPainter(QPainter& painter, const GraphPicture& picture, const Inks& inks)
        : painter_(painter), picture_(picture), graph_(picture.scene.graph()),
          matrix_(*picture.scene.matrix()), inks_(inks), em_(picture.lettering()),
          lettering_(std::max(em_, smallestLettering - 1)), legible_(em_ == lettering_),
          shared_(picture.scene.stateColours().statesAreShared()),
          isInBrokenRule_(graph_.variableCount()) {
        for (const int factor : picture.shading.broken) {
            for (const int variable :
                 factor < graph_.factorCount() ? graph_.scope(factor) : std::span<const int>()) {
                isInBrokenRule_[variable] = true;
            }
        }
    }

    void paintHeadings() {
        const StateColours& states = picture_.scene.stateColours();
        painter_.setPen(inks_.theme.mutedText);
        const double column = onScreen(matrix_.heading(0, 0)).width();
        // Narrow columns that go by number are headed at every fifth.
        const bool sparse =
            !legible_ && !states.isKeyedByName() && column >= lettering_ && em_ >= 5;
        for (int block = 0; (legible_ || sparse) && shared_ && block < matrix_.blocks(); ++block) {
            for (int state = 0; state < states.seriesCount(); state += sparse ? 5 : 1) {
                TextBlock(states.seriesName(state))
                    .draw(painter_, onScreen(matrix_.heading(block, state)), lettering_);
            }
        }
    }

    void paintVariableHeadings() {
        painter_.setPen(inks_.theme.text);
        const auto [first, end] = visibleColumns();
        for (int variable = first; variable < end; ++variable) {
            const QRectF heading = onScreen(matrix_.heading(0, variable));
            const QRectF upright(0, 0, heading.height() - 0.4 * em_, heading.width());
            if (const TextBlock words = nameOf(variable);
                fits(words, upright) && !picture_.spotlight.hides(variable)) {
                painter_.save();
                painter_.translate(heading.bottomLeft() - QPointF(0, 0.4 * em_));
                painter_.rotate(-90);
                words.draw(painter_, upright, lettering_, Qt::AlignLeft);
                painter_.restore();
            }
        }
    }

    void paintRow(int variable) {
        const Theme& colours = inks_.theme;
        const QRectF name = onScreen(matrix_.name(variable));
        painter_.setOpacity(picture_.spotlight.dims(variable) ? dimmedOpacity : 1);
        if (isHighlighted(variable)) {
            painter_.fillRect(name, withAlpha(colours.series(3), 0.4));
        }
        if (const TextBlock words = nameOf(variable); fits(words, name)) {
            painter_.setPen(colours.text);
            words.draw(painter_, name, lettering_, Qt::AlignRight);
        }
        if (isInBrokenRule_[variable]) {
            painter_.setPen(QPen(inks_.mark(Shading::Mark::Forbidden), 1, Qt::DashLine));
            painter_.drawLine(name.bottomLeft() - QPointF(0, 1),
                              name.bottomRight() - QPointF(0, 1));
        }
        // A stripe between the name and the cells does the work of a card's outline and badge.
        const QRectF stripe(name.right() + 0.15 * em_, name.top(), 0.25 * em_, name.height());
        if (picture_.mark(variable) != Shading::Mark::None) {
            painter_.fillRect(stripe, inks_.mark(picture_.mark(variable)));
        } else if (picture_.standsOut(variable)) {
            painter_.fillRect(stripe, inks_.toned(colours.relaxed));
        }
        if (picture_.scene.pairs() != nullptr) {
            paintPairs(variable);
            return;
        }
        for (int state = 0; state < graph_.states(variable); ++state) {
            paintCell(variable, state);
        }
    }

private:
    QRectF onScreen(const QRectF& ems) const {
        const double em = picture_.scene.em();
        return picture_.viewport.toScreen(QRectF(ems.topLeft() * em, ems.size() * em));
    }

    TextBlock nameOf(int variable) const {
        return TextBlock(toQt(graph_.variableName(variable)), true);
    }

    /// Small names keep their size a little longer, by using the margins around them.
    bool fits(const TextBlock& words, const QRectF& room) const {
        return lettering_ * (words.height() - 0.15) <= room.height() &&
               lettering_ * words.width <= room.width() + em_;
    }

    std::pair<int, int> visibleColumns() const {
        const QRectF visible = picture_.viewport.visible(0);
        const double em = picture_.scene.em();
        return {std::max(0, matrix_.columnAt(visible.left() / em)),
                std::min(graph_.variableCount(), matrix_.columnAt(visible.right() / em) + 1)};
    }

    void paintPairs(int variable) {
        const Theme& colours = inks_.theme;
        const PairFactors& pairs = *picture_.scene.pairs();
        const double gap = em_ >= 4 ? 1 : 0;
        painter_.fillRect(
            onScreen(matrix_.cell(variable, 0) | matrix_.cell(variable, graph_.variableCount() - 1))
                .adjusted(0, 0, 0, -gap),
            blend(colours.background, colours.grid, 0.25));
        const auto [first, end] = visibleColumns();
        for (int other = first; other < end; ++other) {
            const int factor = pairs.between(variable, other);
            if ((factor < 0 && other != variable) || picture_.spotlight.hides(other)) {
                continue;
            }
            const QRectF cell = onScreen(matrix_.cell(variable, other)).adjusted(0, 0, -gap, -gap);
            if (other == variable) {
                const int state = picture_.likeliestState(variable);
                painter_.fillRect(cell, state < 0              ? colours.grid
                                        : picture_.showsHeat() ? QColor(inks_.dot(variable))
                                                               : inks_.state(variable, state));
                continue;
            }
            const bool isBroken = picture_.isBroken(factor);
            const QColor fill =
                isBroken ? inks_.mark(Shading::Mark::Forbidden)
                         : inks_.coupling(pairs.strength(factor), picture_.standsOut(variable) &&
                                                                      picture_.standsOut(other));
            painter_.fillRect(cell, fill);
            if (legible_) {
                painter_.setPen(inkOn(fill));
                paintSymbol(painter_, cell, isBroken ? "×" : toQt(markOf(graph_, factor).symbol));
            }
            if (std::ranges::binary_search(picture_.selection.factors, factor)) {
                painter_.setPen(QPen(colours.accent, 2));
                painter_.drawRect(cell);
            }
        }
    }

    bool isHighlighted(int variable) const {
        return std::ranges::any_of(picture_.shading.highlighted,
                                   [variable](const Cluster& cluster) {
                                       return std::ranges::count(cluster.variables, variable) > 0;
                                   });
    }

    void paintCell(int variable, int state) {
        const Theme& colours = inks_.theme;
        const double gap = std::min(1.0, 0.1 * em_);
        const QRectF cell = picture_.stateBox(variable, state).adjusted(0, 0, -gap, -gap);
        const auto weights = picture_.distribution(variable);
        const double weight = weights.empty() ? 0 : weights[state];
        const bool heated = picture_.showsHeat() && weight > integralTolerance;
        // A cell's column names its state, and many colours would only be hard to see.
        const bool colourful = picture_.scene.stateColours().isKeyedByName() ||
                               picture_.scene.stateColours().seriesCount() <= 8;
        const QColor fill = heated      ? QColor(inks_.dot(variable))
                            : colourful ? inks_.state(variable, state)
                                        : inks_.series(0);
        painter_.fillRect(cell, blend(colours.background, colours.grid, 0.4));
        if (weight > 1e-3) {
            painter_.fillRect(cell.adjusted(0, 0, (weight - 1) * cell.width(), 0), fill);
        }
        painter_.setPen(heated && weight > 0.9 ? inkOn(fill) : inks_.toned(colours.text));
        if (legible_ && (!shared_ || weight > integralTolerance)) {
            const TextBlock text(shared_ ? picture_.weightInBrief(weight)
                                         : toQt(graph_.stateName(variable, state)));
            if (text.width * em_ <= cell.width()) {
                text.draw(painter_, cell, em_);
            }
        }
        if (!graph_.isAllowed(variable, state)) {
            painter_.setPen(colours.mutedText);
            painter_.drawLine(cell.bottomLeft(), cell.topRight());
        }
    }

    QPainter& painter_;
    const GraphPicture& picture_;
    const FactorGraph& graph_;
    const MatrixGeometry& matrix_;
    const Inks& inks_;
    double em_;
    double lettering_;
    bool legible_;
    bool shared_;
    std::vector<bool> isInBrokenRule_;
};

} // namespace

void paintMatrix(QPainter& painter, const GraphPicture& picture, std::span<const Placed> rows,
                 const Inks& inks) {
    MatrixPainter matrix(painter, picture, inks);
    painter.setRenderHint(QPainter::Antialiasing, false);
    picture.scene.pairs() != nullptr ? matrix.paintVariableHeadings() : matrix.paintHeadings();
    for (const Placed& row : rows) {
        matrix.paintRow(row.index);
    }
    painter.setOpacity(1);
}

} // namespace tightrope::ui
