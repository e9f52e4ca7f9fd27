#include "ui/pages/model/questions/question_words.h"

#include "ui/pages/model/questions/inquiry.h"
#include "ui/support/labels.h"
#include "ui/support/numbers.h"

#include <tightrope/model/editing/rule_words.h>

#include <cmath>

namespace tightrope::ui {
namespace {

constexpr double leastPercentage = 1e-5;

QString shiftInWords(const QString& subject, double shift) {
    return shift == 0  ? Tr::tr("%1 stays").arg(subject)
           : shift > 0 ? Tr::tr("%1 rises by %2").arg(subject, formatPoints(shift))
                       : Tr::tr("%1 falls by %2").arg(subject, formatPoints(-shift));
}

QString movesInWords(const Answer& later, const AnswerChange& change, Naming naming) {
    constexpr std::ptrdiff_t mostNamed = 2;
    const auto moved = std::ssize(change.moved);
    QString words = moved == 0   ? Tr::tr("nothing has to move")
                    : moved == 1 ? Tr::tr("1 variable moves")
                                 : Tr::tr("%L1 variables move").arg(moved);
    if (naming == Naming::Few && moved > 0 && moved <= mostNamed) {
        QStringList names;
        for (const int variable : change.moved) {
            names << Tr::tr("%1 to %2")
                         .arg(toQt(later.graph->variableName(variable)),
                              toQt(later.graph->stateName(variable, later.exact()[variable])));
        }
        words += ": " + names.join(", ");
    }
    if (!change.movedByTie.empty()) {
        words += Tr::tr(" (a tie moves %Ln other(s))", "", std::ssize(change.movedByTie));
    }
    return words;
}

} // namespace

QString formatPoints(double points) {
    QString text = formatScore(points);
    if (text.contains('.') && !text.contains('e')) {
        while (text.endsWith('0')) {
            text.chop(1);
        }
        text.chop(text.endsWith('.') ? 1 : 0);
    }
    return text;
}

QString formatProbability(double probability) {
    return probability >= 0.99995 && probability < 1 ? ">99.99%"
           : probability > 0 && probability < leastPercentage
               ? "<0.001%"
               : QString::number(100 * probability, 'g', 4) + '%';
}

QString formatChance(double logChance) {
    // Rounding errors of the two sums can leave a certainty a little off.
    constexpr double noise = 1e-12;
    return logChance < std::log(leastPercentage)
               ? toQt(chanceInDigits(logChance))
               : formatProbability(std::abs(logChance) < noise ? 1 : std::exp(logChance));
}

QString changeInWords(const Answer& earlier, const Answer& later,
                      const std::optional<AnswerChange>& change, Naming naming) {
    if (later.isInfeasible()) {
        return earlier.isInfeasible() ? Tr::tr("there is still no allowed assignment")
                                      : Tr::tr("no assignment is allowed any more");
    }
    if (!change) {
        return earlier.isInfeasible() && !later.exact().empty()
                   ? Tr::tr("the model now allows an assignment")
                   : Tr::tr("nothing can be said, as a best assignment is missing");
    }
    const bool isProven = earlier.exactIsProven() && later.exactIsProven();
    QString words = shiftInWords(isProven ? Tr::tr("the best score")
                                          : Tr::tr("the best score found (unproven)"),
                                 change->score);
    const std::optional<double> gap = later.gaps.relaxedOverExact;
    if (const std::optional<double> before = earlier.gaps.relaxedOverExact;
        change->score == 0 && gap && before &&
        std::abs(*gap - *before) > relaxedTolerance * std::max(*gap, *before)) {
        words += ", " + shiftInWords(Tr::tr("the relaxed score"), *gap - *before);
    }
    return Tr::tr("%1, and %2").arg(words, movesInWords(later, *change, naming));
}

QString costInWords(const Inquiry& inquiry, int variable, int state) {
    const SharedAnswer& answer = inquiry.answer();
    if (!answer || variable >= std::ssize(answer->exact()) ||
        state >= answer->graph->states(variable)) {
        return {};
    }
    const StateCost cost = inquiry.costOf(variable, state);
    if (answer->exact()[variable] == state) {
        return answer->exactIsProven() ? Tr::tr("best") : Tr::tr("best found");
    }
    if (!answer->graph->isAllowed(variable, state)) {
        return Tr::tr("ruled out");
    }
    if (cost.isProven()) {
        return cost.isImpossible() ? Tr::tr("impossible")
               : cost.least == 0   ? Tr::tr("0 (a tie)")
                                   : formatPoints(cost.least);
    }
    return cost.most != hardCost
               ? Tr::tr("%1 to %2").arg(formatPoints(cost.least), formatPoints(cost.most))
           : cost.least > 0 ? Tr::tr("%1 or more").arg(formatPoints(cost.least))
                            : "?";
}

QString factorInWords(const FactorGraph& graph, int factor) {
    QString title = toQt(factorTitle(graph, factor));
    if (graph.hasFactorName(factor) || graph.scope(factor).empty()) {
        return title;
    }
    const QString names = toQt(namesInBrief(graph, graph.scope(factor)));
    return ruleInWords(graph, factor).empty() ? Tr::tr("table of %1").arg(names)
                                              : Tr::tr("%1: %2").arg(title, names);
}

} // namespace tightrope::ui
