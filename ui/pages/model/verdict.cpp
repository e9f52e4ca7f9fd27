#include "ui/pages/model/verdict.h"

#include "ui/support/numbers.h"

#include <cmath>

namespace tightrope::ui {
namespace {

QString unproven(std::optional<StopReason> reason) {
    return reason == StopReason::TimeLimit     ? Tr::tr("unproven at the time limit")
           : reason == StopReason::Interrupted ? Tr::tr("unproven, as it was stopped")
           : reason == StopReason::Numerical   ? Tr::tr("unproven because of rounding errors")
                                               : Tr::tr("unproven");
}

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
            chain += Tr::tr(" (%1 lower)").arg(formatScore(*gap));
        }
    };
    if (const auto& relaxed = analysis.relaxed; relaxed && relaxed->status == Status::Optimal) {
        append(Tr::tr("relaxed"), relaxed->value, {});
    } else if (relaxed) {
        chain = Tr::tr("relaxed at most %1 (%2)")
                    .arg(formatScore(relaxed->upperBound), unproven(relaxed->stopReason));
    }
    if (answer.exactIsProven()) {
        append(Tr::tr("exact"), analysis.exact->value, answer.gaps.relaxedOverExact);
    }
    if (analysis.rounded) {
        append(Tr::tr("rounded"), analysis.rounded->value,
               answer.exactIsProven() ? answer.gaps.exactOverRounded
                                      : answer.gaps.relaxedOverRounded);
    }
    return chain.isEmpty() ? chain : chain.left(1).toUpper() + chain.mid(1) + '.';
}

QString searchState(const Answer& answer, ScoreRange exact) {
    if (answer.exactIsProven() || (answer.finished && !answer.analysis.exact)) {
        return {};
    }
    const QString state =
        answer.finished ? unproven(answer.analysis.exact->stopReason) : Tr::tr("searching");
    if (exact.found == forbidden) {
        return Tr::tr("Exact: no assignment found (%1).").arg(state);
    }
    return Tr::tr("Exact %1%2 (%3).")
        .arg(formatScore(exact.found),
             std::isfinite(exact.bound) ? Tr::tr(" to %1").arg(formatScore(exact.bound))
                                        : Tr::tr(" or more"),
             state);
}

QString distanceState(const Analysis& analysis) {
    return analysis.integralityDistance
               ? Tr::tr("Distance %1.").arg(formatDistance(*analysis.integralityDistance))
           : analysis.distanceBounds ? Tr::tr("Distance %1 (proven range).")
                                           .arg(formatDistanceRange(analysis.distanceBounds->lower,
                                                                    analysis.distanceBounds->upper))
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
        return {Tr::tr("Infeasible."),
                Tr::tr("No assignment scores more than %1, this model's score to beat. Model > "
                       "Remove Score to Beat lifts that limit.")
                    .arg(formatScore(*toBeat)),
                Bad};
    }
    if (isInfeasible(analysis.relaxed)) {
        return {Tr::tr("Infeasible."),
                Tr::tr("The tables and the evidence allow nothing, not even fractions."), Bad};
    }
    if (isInfeasible(analysis.exact)) {
        return {
            Tr::tr("Infeasible."),
            answer.marginals().empty()
                ? Tr::tr("No assignment is allowed.")
                : Tr::tr(
                      "No assignment is allowed, yet the relaxation finds fractions that score %1.")
                      .arg(formatScore(analysis.relaxed->value)),
            Bad};
    }
    QStringList sentences{scoreChain(answer), searchState(answer, exact), distanceState(analysis)};
    if (answer.tied && analysis.tight != true) {
        sentences << Tr::tr("Several assignments tie for best.");
    }
    if (analysis.untightenedValue) {
        sentences << Tr::tr("Without its %Ln cluster(s), relaxed was %1.", "",
                            std::ssize(analysis.clusters))
                         .arg(formatScore(*analysis.untightenedValue));
    }
    if (answer.wasSaved) {
        sentences << Tr::tr("As saved in the project.");
    }
    sentences.removeAll(QString());
    const QString detail = sentences.join(' ');
    const bool forbiddenRounding = analysis.rounded && !analysis.rounded->feasible();
    if (analysis.tight == true && analysis.relaxed->integral() && !forbiddenRounding) {
        return {Tr::tr("Tight."), detail, Good,
                answer.tied
                    ? Tr::tr("You can trust the relaxation: its answer is one of several "
                             "best assignments that tie.")
                    : Tr::tr("You can trust the relaxation: its answer is a best assignment.")};
    }
    if (analysis.tight == true) {
        const bool roundingIsBest = answer.gaps.relaxedOverRounded == 0;
        return {Tr::tr("Tight, but fractional."), detail, roundingIsBest ? Good : Warning,
                roundingIsBest
                    ? Tr::tr("The fractions tie with a best assignment, and rounding gives one.")
                : forbiddenRounding ? Tr::tr("The fractions tie with a best assignment, but round "
                                             "to a forbidden one. Use the exact answer.")
                                    : Tr::tr("The fractions tie with a best assignment, but round "
                                             "to a worse one. Use the exact answer.")};
    }
    if (analysis.tight == false) {
        return {Tr::tr("Not tight."), detail, Warning,
                forbiddenRounding
                    ? Tr::tr("The relaxation promises a score that no assignment reaches, and "
                             "rounds to a forbidden one.")
                    : Tr::tr("The relaxation promises a score that no assignment reaches.")};
    }
    if (!answer.finished) {
        return {Tr::tr("Solving…"), detail};
    }
    return {!analysis.relaxed || !analysis.exact ? Tr::tr("Not compared.") : Tr::tr("Unproven."),
            detail, Neutral,
            Tr::tr("It is not known whether an assignment reaches the relaxation's score.")};
}

} // namespace tightrope::ui
