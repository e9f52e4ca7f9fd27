#include "ui/pages/model/score_ladder.h"

#include "ui/support/labels.h"
#include "ui/support/numbers.h"
#include "ui/support/theme.h"

#include <QPainter>

#include <algorithm>
#include <cmath>

namespace tightrope::ui {

ScoreLadder::ScoreLadder(ModelSession& session) : session_(session) {
    setAccessibleName(Tr::tr("Ladder of scores"));
    setToolTip(plainToolTip(
        Tr::tr("The scores, to scale. The drop from relaxed to exact is the integrality "
               "gap. Hatching covers where an unproven exact score may lie.")));
    setFixedHeight(5 * fontMetrics().lineSpacing() + 12);
    for (const auto changed : {&ModelSession::answerChanged, &ModelSession::searchProgressed,
                               &ModelSession::problemChanged}) {
        connect(&session_, changed, this, [this] { update(); });
    }
}

std::vector<ScoreLadder::Rung> ScoreLadder::rungs() const {
    if (!session_.latestAnswer()) {
        return {};
    }
    const Analysis& analysis = session_.latestAnswer()->analysis;
    const ScoreGaps& gaps = session_.latestAnswer()->gaps;
    std::vector<Rung> found;
    if (analysis.untightenedValue) {
        found.push_back({Tr::tr("Untightened"), *analysis.untightenedValue, theme().mutedText});
    }
    if (const auto& relaxed = analysis.relaxed) {
        const bool stopped = relaxed->status == Status::Stopped;
        found.push_back({stopped ? Tr::tr("Relaxed bound") : Tr::tr("Relaxed"),
                         stopped ? relaxed->upperBound : relaxed->value, theme().relaxed});
    }
    const bool unproven = analysis.exact && analysis.exact->status == Status::Stopped;
    if (analysis.exact && (!unproven || session_.exactRange().found != forbidden)) {
        found.push_back({unproven ? Tr::tr("Best found") : Tr::tr("Exact"),
                         session_.exactRange().found, theme().exact,
                         unproven ? std::nullopt : gaps.relaxedOverExact});
    }
    if (analysis.rounded) {
        found.push_back({Tr::tr("Rounded"), analysis.rounded->value,
                         analysis.rounded->feasible() ? theme().rounded : theme().danger,
                         gaps.relaxedOverRounded});
    }
    return found;
}

void ScoreLadder::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const std::vector<Rung> shown = rungs();
    if (shown.empty()) {
        painter.setPen(theme().mutedText);
        painter.drawText(rect(), Qt::AlignTop | Qt::TextWordWrap,
                         Tr::tr("The scores appear here once the model is solved."));
        return;
    }
    painter.setOpacity(session_.looksStale() ? 0.35 : 1);
    const auto& relaxed = session_.latestAnswer()->analysis.relaxed;
    const double origin = relaxed && relaxed->hasPoint() ? relaxed->value : 0;
    const auto heightOf = [origin](const Rung& rung) {
        return rung.drop ? -*rung.drop : rung.score - origin;
    };
    double high = forbidden;
    double low = -forbidden;
    for (const Rung& rung : shown) {
        high = std::isfinite(rung.score) ? std::max(high, heightOf(rung)) : high;
        low = std::isfinite(rung.score) ? std::min(low, heightOf(rung)) : low;
    }
    const double line = fontMetrics().lineSpacing() + 2;
    const double top = line / 2;
    const double bottom = height() - line / 2;
    constexpr double leastSpan = 1e-3; // Or rounding noise would fill the ladder.
    const double span = std::max(high - low, leastSpan);
    const double reach = bottom - top - (shown.back().score == forbidden ? 1.5 * line : 0);
    const auto levelOf = [&](const Rung& rung) {
        return !std::isfinite(rung.score) ? (rung.score > 0 ? top : bottom)
                                          : top + reach * (high - heightOf(rung)) / span;
    };

    constexpr double leftRail = 4;
    constexpr double rightRail = 34;
    const ScoreRange open = session_.exactRange();
    if (const auto& exact = session_.latestAnswer()->analysis.exact;
        exact && exact->status == Status::Stopped) {
        painter.fillRect(QRectF(QPointF(leftRail, std::max(top, levelOf({.score = open.bound}))),
                                QPointF(rightRail, levelOf({.score = open.found}))),
                         QBrush(theme().exact, Qt::BDiagPattern));
    }
    painter.setPen(QPen(theme().grid, 2));
    painter.drawLines({QLineF(leftRail, 1, leftRail, height() - 1),
                       QLineF(rightRail, 1, rightRail, height() - 1)});
    double wordsAt = top - line;
    for (int index = 0; index < std::ssize(shown); ++index) {
        const Rung& rung = shown[index];
        const double level = levelOf(rung);
        wordsAt = std::min(std::max(level, wordsAt + line),
                           bottom - line * (std::ssize(shown) - 1 - index));
        painter.setPen(
            QPen(rung.colour, 3, std::isfinite(rung.score) ? Qt::SolidLine : Qt::DotLine));
        painter.drawLine(QLineF(leftRail, level, rightRail, level));
        painter.setPen(QPen(rung.colour, 1));
        painter.drawLine(QLineF(rightRail, level, rightRail + 16, wordsAt));
        const QRectF words(rightRail + 22, wordsAt - line / 2, width() - rightRail - 22, line);
        painter.drawText(words, Qt::AlignVCenter, rung.name);
        painter.setPen(theme().text);
        // Where the scores are long and look alike, their differences say more.
        const bool relative = rung.drop > 0 && hidesGap(rung.score, *rung.drop);
        painter.drawText(words, Qt::AlignVCenter | Qt::AlignRight,
                         relative ? Tr::tr("relaxed − %1").arg(formatFigure(rung.drop))
                                  : formatScore(rung.score));
    }
}

} // namespace tightrope::ui
