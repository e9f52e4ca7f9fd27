#include "ui/views/canvas/matrix_painter.h"

#include "ui/support/labels.h"
#include "ui/support/numbers.h"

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
          shared_(picture.scene.stateColours().statesAreShared()) {}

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

    void paintRow(int variable) {
        const Theme& colours = inks_.theme;
        const QRectF name = onScreen(matrix_.name(variable));
        painter_.setOpacity(picture_.spotlight.dims(variable) ? dimmedOpacity : 1);
        if (isHighlighted(variable)) {
            painter_.fillRect(name, withAlpha(colours.series(3), 0.4));
        }
        // Small names keep their size a little longer, by using the margins around them.
        const TextBlock words(toQt(graph_.variableName(variable)), true);
        if (lettering_ * (words.height() - 0.15) <= name.height() &&
            lettering_ * words.width <= name.width() + em_) {
            painter_.setPen(colours.text);
            words.draw(painter_, name, lettering_, Qt::AlignRight);
        }
        // A stripe between the name and the cells does the work of a card's outline and badge.
        const QRectF stripe(name.right() + 0.15 * em_, name.top(), 0.25 * em_, name.height());
        if (picture_.mark(variable) != Shading::Mark::None) {
            painter_.fillRect(stripe, inks_.mark(picture_.mark(variable)));
        } else if (picture_.standsOut(variable)) {
            painter_.fillRect(stripe, inks_.toned(colours.relaxed));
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
            const TextBlock text(shared_ ? formatMarginal(weight)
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
};

} // namespace

void paintMatrix(QPainter& painter, const GraphPicture& picture, std::span<const Placed> rows,
                 const Inks& inks) {
    MatrixPainter matrix(painter, picture, inks);
    painter.setRenderHint(QPainter::Antialiasing, false);
    matrix.paintHeadings();
    for (const Placed& row : rows) {
        matrix.paintRow(row.index);
    }
    painter.setOpacity(1);
}

} // namespace tightrope::ui
