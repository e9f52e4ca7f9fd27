#include "ui/pages/model/trust_words.h"

#include "ui/support/numbers.h"

namespace tightrope::ui {
namespace {

QString proofSentence(const TrustSession& trust) {
    if (!trust.proofFailure().isEmpty()) {
        return Tr::tr("No proof: %1.").arg(trust.proofFailure());
    }
    if (!trust.proof()) {
        return trust.isProving() ? Tr::tr("Proving…") : QString();
    }
    const ProofVerdict& verdict = trust.proof()->verdict;
    if (verdict.isInfeasible()) {
        return Tr::tr("Proof checked: no assignment is allowed.");
    }
    if (verdict.isOptimal) {
        return Tr::tr("Proof checked: %1 is the best score.").arg(formatScore(verdict.value));
    }
    // Rounded up to the decimals that are shown, so that it stays true.
    const QString bound =
        formatScore(std::max(verdict.upperBound, std::ceil(verdict.upperBound * 1e6) / 1e6));
    return trust.proof()->isOfRelaxation
               ? Tr::tr("Proof of the relaxation checked: nothing scores more than %1.").arg(bound)
               : Tr::tr("Proof checked, of a bound only: nothing scores more than %1.").arg(bound);
}

QString variablesSentence(const TrustedVariables& found, const Answer& answer) {
    const int all = answer.graph->variableCount();
    const bool relaxationIsBest =
        answer.analysis.tight == true && answer.analysis.relaxed->integral();
    QStringList parts{Tr::tr("%L1 of %L2 variables are proven right%3")
                          .arg(found.settled)
                          .arg(all)
                          .arg(relaxationIsBest         ? QString()
                               : answer.exactIsProven() ? Tr::tr(" in the exact answer")
                                                        : Tr::tr(" in the best one found"))};
    if (found.tied > 0) {
        parts << Tr::tr("%L1 tied").arg(found.tied);
    }
    if (found.open > 0) {
        parts << Tr::tr("%L1 open").arg(found.open);
    }
    QString text = parts.join(", ") + '.';
    if (!found.misled.empty()) {
        text += ' ' +
                Tr::tr("The relaxation is integral and yet wrong on %L1.").arg(found.misled.size());
    }
    if (const auto& wide = answer.analysis.distanceBounds;
        found.distance && wide && !answer.analysis.integralityDistance &&
        formatDistanceRange(found.distance->lower, found.distance->upper) !=
            formatDistanceRange(wide->lower, wide->upper)) {
        text += ' ' + Tr::tr("That narrows the distance to %1.")
                          .arg(formatDistanceRange(found.distance->lower, found.distance->upper));
    }
    return text;
}

/// The assignment that persistency went on from.
std::span<const int> bestKnownIn(const Answer& answer) {
    const auto& rounded = answer.analysis.rounded;
    const bool roundedIsBetter =
        !answer.exactIsProven() && rounded && rounded->value > answer.exactRange().found;
    return roundedIsBetter ? answer.rounded() : answer.exact();
}

} // namespace

QString trustSentences(const TrustSession& trust, const Answer& answer) {
    const auto& found = trust.variables();
    QStringList sentences{found && !bestKnownIn(answer).empty() ? variablesSentence(*found, answer)
                                                                : QString(),
                          proofSentence(trust)};
    sentences.removeAll(QString());
    return sentences.join('\n');
}

Shading trustShading(const TrustSession& trust, const Answer& answer) {
    using Mark = Shading::Mark;
    const std::span<const int> best = bestKnownIn(answer);
    const auto& found = trust.variables();
    if (best.empty() || !found) {
        return Shading::ofAssignment(*answer.graph, best,
                                     best.empty() && answer.finished
                                         ? Tr::tr("Trust: needs an assignment")
                                         : Tr::tr("Trust: searching…"));
    }
    Shading shading = Shading::ofAssignment(
        *answer.graph, best,
        Tr::tr("Trust · %L1 settled · %L2 tied · %L3 open%4")
            .arg(found->settled)
            .arg(found->tied)
            .arg(found->open)
            .arg(trust.isSortingVariables() ? Tr::tr(" · searching…") : QString()));
    for (int variable = 0; variable < std::ssize(best); ++variable) {
        const Trust level = found->persistency.trustIn(variable);
        shading.marks.push_back(level == Trust::Settled ? Mark::Settled
                                : level == Trust::Tied  ? Mark::Tied
                                                        : Mark::Open);
    }
    for (const int variable : found->misled) {
        shading.marks[variable] = Mark::Misled;
    }
    return shading;
}

} // namespace tightrope::ui
