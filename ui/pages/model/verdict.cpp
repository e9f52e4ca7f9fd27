#include "ui/pages/model/verdict.h"

#include "ui/support/numbers.h"

#include <cmath>

namespace tightrope::ui {
namespace {

/// "Relaxed a > exact b > rounded c", as far as those are known.
QString scoreChain(const Answer& answer) {
    const Analysis& analysis = answer.analysis;
    QString chain;
    std::optional<double> last;
    const auto append = [&](const QString& name, double value) {
        const bool equal = last && value != forbidden &&
                           boundsMeet(value, *last, relaxedTolerance, answer.problem->scale());
        chain += (chain.isEmpty() ? ""
                  : !last         ? "; "
                  : equal         ? " = "
                                  : " > ") +
                 name + ' ' + formatScore(value);
        last = value;
    };
    if (const auto& relaxed = analysis.relaxed; relaxed && relaxed->status == Status::Optimal) {
        append("relaxed", relaxed->value);
    } else if (relaxed) {
        chain = "relaxed at most " + formatScore(relaxed->upperBound) + " (unproven)";
    }
    if (answer.exactIsProven()) {
        append("exact", analysis.exact->value);
    }
    if (analysis.rounded) {
        append("rounded", analysis.rounded->value);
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
    if (analysis.relaxed && analysis.relaxed->status == Status::Infeasible) {
        return {"Infeasible.", "The tables and the evidence allow nothing, not even fractions.",
                Bad};
    }
    if (analysis.exact && analysis.exact->status == Status::Infeasible) {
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
        return {analysis.relaxed->integral() ? "Tight." : "Tight, but fractional.", detail, Good};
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
