#include "ui/pages/model/verdict.h"

#include "ui/support/numbers.h"

#include <cmath>

namespace tightrope::ui {
namespace {

/// "Relaxed a > exact b > rounded c", as far as those are known.
QString scoreChain(const Answer& answer) {
    const Analysis& analysis = answer.analysis;
    QString chain;
    // `gap` is how far the score lies below the one before it in the chain.
    const auto append = [&](const QString& name, double score, std::optional<double> gap) {
        const QString relation = score == forbidden || gap > 0 ? " > "
                                 : gap == 0                    ? " = "
                                 : gap                         ? " < "
                                                               : "; ";
        chain += (chain.isEmpty() ? "" : relation) + name + ' ' + formatScore(score);
        if (gap > 0 && hidesGap(score, *gap)) {
            chain += " (" + formatScore(*gap) + " lower)";
        }
    };
    if (const auto& relaxed = analysis.relaxed; relaxed && relaxed->status == Status::Optimal) {
        append("relaxed", relaxed->value, {});
    } else if (relaxed) {
        chain = "relaxed at most " + formatScore(relaxed->upperBound) + " (unproven)";
    }
    if (answer.exactIsProven()) {
        append("exact", analysis.exact->value, answer.gaps.relaxedOverExact);
    }
    if (analysis.rounded) {
        append("rounded", analysis.rounded->value,
               answer.exactIsProven() ? answer.gaps.exactOverRounded
                                      : answer.gaps.relaxedOverRounded);
    }
    return chain.isEmpty() ? chain : chain.left(1).toUpper() + chain.mid(1) + '.';
}

QString searchState(const Answer& answer, ScoreRange exact) {
    if (answer.exactIsProven() || (answer.finished && !answer.analysis.exact)) {
        return {};
    }
    const QString state = answer.finished ? "unproven" : "searching";
    if (exact.found == forbidden) {
        return "Exact: no assignment found (" + state + ").";
    }
    return "Exact " + formatScore(exact.found) +
           (std::isfinite(exact.bound) ? " to " + formatScore(exact.bound) : " or more") + " (" +
           state + ").";
}

QString distanceState(const Analysis& analysis) {
    return analysis.integralityDistance
               ? "Distance " + formatDistance(*analysis.integralityDistance) + '.'
           : analysis.distanceBounds ? "Distance " +
                                           formatDistanceRange(analysis.distanceBounds->lower,
                                                               analysis.distanceBounds->upper) +
                                           " (proven range)."
                                     : QString();
}

} // namespace

Verdict verdictOn(const Answer& answer, ScoreRange exact) {
    using enum Verdict::Tone;
    const Analysis& analysis = answer.analysis;
    const auto isInfeasible = [](const auto& result) {
        return result && result->status == Status::Infeasible;
    };
    if (const std::optional<double> toBeat = answer.problem->scoreToBeat;
        toBeat && (isInfeasible(analysis.relaxed) || isInfeasible(analysis.exact))) {
        return {"Infeasible.",
                "No assignment scores more than " + formatScore(*toBeat) +
                    ", this model's score to beat. Model > Remove Score to Beat lifts that limit.",
                Bad};
    }
    if (isInfeasible(analysis.relaxed)) {
        return {"Infeasible.", "The tables and the evidence allow nothing, not even fractions.",
                Bad};
    }
    if (isInfeasible(analysis.exact)) {
        return {"Infeasible.",
                answer.marginals().empty()
                    ? "No assignment is allowed."
                    : "No assignment is allowed, yet the relaxation finds fractions that score " +
                          formatScore(analysis.relaxed->value) + '.',
                Bad};
    }
    QStringList sentences{scoreChain(answer), searchState(answer, exact), distanceState(analysis)};
    if (analysis.untightenedValue) {
        sentences << "Without its " + countOf(std::ssize(analysis.clusters), "cluster") +
                         ", relaxed was " + formatScore(*analysis.untightenedValue) + '.';
    }
    sentences.removeAll(QString());
    const QString detail = sentences.join(' ');
    if (analysis.tight == true) {
        return {analysis.relaxed->integral() ? "Tight." : "Tight, but fractional.", detail,
                analysis.rounded && !analysis.rounded->feasible() ? Warning : Good};
    }
    if (analysis.tight == false) {
        return {"Not tight.", detail, Warning};
    }
    return {!answer.finished                       ? "Solving…"
            : !analysis.relaxed || !analysis.exact ? "Not compared."
                                                   : "Unproven.",
            detail};
}

} // namespace tightrope::ui
