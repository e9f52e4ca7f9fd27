#include "ui/views/drawings/sentence_drawing.h"

#include "ui/support/labels.h"
#include "ui/support/numbers.h"
#include "ui/views/canvas/lettering.h"

#include <tightrope/model/marginals.h>

#include <QPainter>

#include <algorithm>

namespace tightrope::ui {
namespace {

// In ems.
constexpr double gapBetweenWords = 0.3;
constexpr double gapBetweenLines = 1.1;
constexpr double cellPadding = 0.3;

/// A word, its true tag and its predicted tag.
using Column = std::array<TextBlock, 3>;

Column columnOf(const TaggedWord& word) {
    const bool fractional = word.weight < 1 - integralTolerance;
    return {TextBlock(word.word, true), TextBlock(word.truth),
            TextBlock((word.isWrong() ? "✗ " : "") + word.predicted +
                      (fractional ? ' ' + formatMarginal(word.weight) : ""))};
}

double columnWidth(const Column& column) {
    return std::ranges::max(column, {}, &TextBlock::width).width + 2 * cellPadding;
}

class SentenceDrawing {
public:
    explicit SentenceDrawing(std::vector<TaggedWord> words) : words_(std::move(words)) {
        for (const TaggedWord& word : words_) {
            columns_.push_back(columnOf(word));
            for (std::size_t row = 0; row < rowHeights_.size(); ++row) {
                if (row != 1 || !word.truth.isEmpty()) {
                    rowHeights_[row] =
                        std::max(rowHeights_[row], columns_.back()[row].height() + cellPadding);
                }
            }
        }
    }

    bool operator()(QPainter& painter, const QRectF& area, const Theme& colours) const {
        double em = std::floor(1.4 * painter.font().pixelSize());
        std::vector<QPointF> places = flow(area.size() / em);
        while (places.size() < words_.size() && em > smallestLettering) {
            places = flow(area.size() / --em);
        }
        if (places.size() < words_.size()) {
            places = flow(area.size() / em - QSizeF(0, 2 * lineHeight));
            painter.setPen(colours.mutedText);
            painter.drawText(area, Qt::AlignBottom,
                             Tr::tr("%Ln more word(s) need a larger window.", "",
                                    static_cast<int>(words_.size() - places.size())));
        }
        for (std::size_t index = 0; index < places.size(); ++index) {
            QPointF corner = area.topLeft() + em * places[index];
            const bool startsLine = index == 0 || places[index].y() > places[index - 1].y();
            for (std::size_t row = 0; row < rowHeights_.size(); ++row) {
                const QRectF cell(corner,
                                  em * QSizeF(columnWidth(columns_[index]), rowHeights_[row]));
                if (startsLine && cell.height() > 0) {
                    painter.setPen(colours.mutedText);
                    headings_[row].draw(painter, {area.left(), cell.top(), 0, cell.height()},
                                        0.85 * em, Qt::AlignLeft);
                }
                paintCell(painter, cell, em, colours, index, row);
                corner.ry() += cell.height();
            }
        }
        return places.size() == words_.size();
    }

private:
    /// The corners of as many columns as fit.
    std::vector<QPointF> flow(QSizeF room) const {
        const double indent = 0.85 * headings_[2].width + 0.6;
        const double height = rowHeights_[0] + rowHeights_[1] + rowHeights_[2];
        std::vector<QPointF> places;
        QPointF at(indent, 0.5);
        for (const Column& column : columns_) {
            if (at.x() > indent && at.x() + columnWidth(column) > room.width()) {
                at = {indent, at.y() + height + gapBetweenLines};
            }
            if (at.y() + height > room.height() || at.x() + columnWidth(column) > room.width()) {
                break;
            }
            places.push_back(at);
            at.rx() += columnWidth(column) + gapBetweenWords;
        }
        return places;
    }

    void paintCell(QPainter& painter, const QRectF& cell, double em, const Theme& colours,
                   std::size_t index, std::size_t row) const {
        if (row > 0 && cell.height() > 0) {
            const bool wrong = row == 2 && words_[index].isWrong();
            painter.setPen(Qt::NoPen);
            painter.setBrush(blend(colours.background, wrong ? colours.danger : colours.grid,
                                   wrong ? 0.22 : 0.4));
            painter.drawRoundedRect(cell.adjusted(0, 1, 0, -1), 0.3 * em, 0.3 * em);
        }
        painter.setPen(colours.text);
        columns_[index][row].draw(painter, cell, em);
    }

    std::vector<TaggedWord> words_;
    std::vector<Column> columns_;
    std::array<double, 3> rowHeights_{};
    Column headings_{TextBlock({}), TextBlock(Tr::tr("true")), TextBlock(Tr::tr("predicted"))};
};

} // namespace

std::vector<TaggedWord> taggedWords(const FactorGraph& graph, std::span<const int> truth,
                                    std::span<const double> marginals,
                                    std::span<const int> answer) {
    std::vector<TaggedWord> words;
    for (int variable = 0; variable < graph.variableCount(); ++variable) {
        const QString name = toQt(graph.variableName(variable));
        TaggedWord& word = words.emplace_back();
        word.word = name.mid(name.indexOf(' ') + 1);
        if (!truth.empty()) {
            word.truth = toQt(graph.stateName(variable, truth[variable]));
        }
        if (!marginals.empty()) {
            const auto weights = marginals.first(graph.states(variable));
            const auto given = answer.empty() ? std::ranges::max_element(weights)
                                              : weights.begin() + answer[variable];
            word.predicted = toQt(graph.stateName(variable, given - weights.begin()));
            word.weight = *given;
            marginals = marginals.subspan(weights.size());
        }
    }
    return words;
}

Picture::Drawing sentenceDrawing(std::vector<TaggedWord> words) {
    return SentenceDrawing(std::move(words));
}

} // namespace tightrope::ui
