#include "ui/pages/model/questions/comparison.h"

#include "ui/pages/model/answer_shadings.h"
#include "ui/pages/model/questions/question_words.h"
#include "ui/support/labels.h"
#include "ui/support/numbers.h"

#include <tightrope/inference/time_shares.h>

#include <algorithm>
#include <cmath>

namespace tightrope::ui {
namespace {

constexpr std::size_t mostCompared = 2000;

bool haveSameStates(const FactorGraph& first, const FactorGraph& second) {
    if (!std::ranges::equal(first.stateCounts(), second.stateCounts())) {
        return false;
    }
    for (int variable = 0; variable < first.variableCount(); ++variable) {
        const bool isNamed = first.hasStateNames(variable) || second.hasStateNames(variable);
        for (int state = 0; isNamed && state < first.states(variable); ++state) {
            if (first.stateName(variable, state) != second.stateName(variable, state)) {
                return false;
            }
        }
    }
    return true;
}

class CaseComparer {
public:
    CaseComparer(const Case& first, const Case& second)
        : first_(first), second_(second), graph_(*second.answer->graph),
          areAlike_(haveSameStates(*first.answer->graph, graph_)) {}

    Comparison byBestStates() {
        const std::optional<AnswerChange> change = changeOfBest(*first_.answer, *second_.answer);
        shadings_ = {exactShading(*first_.answer), exactShading(*second_.answer)};
        result_.sentence =
            changeInWords(*first_.answer, *second_.answer, change, Naming::None) + '.';
        result_.sentence[0] = result_.sentence[0].toUpper();
        result_.table.columns = {{Tr::tr("Variable")}, {first_.name}, {second_.name}};
        if (change) {
            result_.table.hint = Tr::tr("The two give every variable the same state.");
            listMoves(*change, change->moved, {});
            listMoves(*change, change->movedByTie, Tr::tr(" (a tie)"));
        }
        return finish();
    }

    Comparison byMarginals() {
        const auto words = [](const Case& each) {
            const auto& relaxed = each.answer->analysis.relaxed;
            return each.answer->marginals().empty()
                       ? Tr::tr("none")
                       : (relaxed->status == Status::Optimal
                              ? Tr::tr("%1 with %L2 fractional")
                              : Tr::tr("%1 (unproven) with %L2 fractional"))
                             .arg(formatPoints(relaxed->value))
                             .arg(relaxed->fractionalVariables);
        };
        shadings_ = {relaxedShading(*first_.answer), relaxedShading(*second_.answer)};
        result_.sentence =
            Tr::tr("Relaxed score: %1, against %2.").arg(words(first_), words(second_));
        listWeights(integralTolerance, formatMarginal);
        return finish();
    }

    Comparison byProbabilities(int seed, const RunControl& control) {
        const auto find = [seed](const Answer& answer, const RunControl& share) {
            return answer.isInfeasible() ? Probabilities{ProbabilityStatus::Infeasible}
                                         : findProbabilities(*answer.graph, *answer.problem,
                                                             answer.exact(), share, seed);
        };
        const Probabilities first = find(*first_.answer, shareOfTimeLeft(control, 0.5));
        const Probabilities second = find(*second_.answer, control);
        const auto chance = [](const Case& each, const Probabilities& found) {
            return found.status == ProbabilityStatus::Infeasible ? Tr::tr("none")
                   : found.logChanceOfEvidence ? formatChance(*found.logChanceOfEvidence)
                   : each.answer->graph->ruledOut().empty() ? Tr::tr("no evidence")
                                                            : Tr::tr("unknown");
        };
        const bool isEstimated = first.status == ProbabilityStatus::Estimated ||
                                 second.status == ProbabilityStatus::Estimated;
        shadings_ = {probabilityShading(first), probabilityShading(second)};
        result_.sentence =
            isEstimated ? Tr::tr("These are only estimates, and small differences may be noise.")
                        : Tr::tr("Chance of the evidence: %1, against %2.")
                              .arg(chance(first_, first), chance(second_, second));
        listWeights(measuringNoise, formatProbability);
        return finish();
    }

private:
    void listMoves(const AnswerChange& change, std::span<const int> variables,
                   const QString& remark) {
        for (const int variable : variables) {
            const int before = change.before[variable];
            addRow(variable,
                   {{toQt(graph_.variableName(variable)) + remark},
                    {before < 0 ? Tr::tr("a state that has gone")
                                : toQt(graph_.stateName(variable, before))},
                    {toQt(graph_.stateName(variable, second_.answer->exact()[variable]))}});
            markDifference(variable);
        }
    }

    /// The variables that change most come first, and those that are observed last.
    void listWeights(double noise, QString (*format)(double)) {
        const std::vector<double>& first = shadings_[0].marginals;
        const std::vector<double>& second = shadings_[1].marginals;
        result_.table.columns = {
            {Tr::tr("Variable")}, {Tr::tr("State")}, {first_.name}, {second_.name}};
        if (!areAlike_ || first.empty() || second.empty()) {
            result_.table.hint = areAlike_ ? Tr::tr("One of the two has no such numbers.")
                                           : Tr::tr("The two have different variables or states, "
                                                    "so only their best states can be compared.");
            return;
        }
        result_.table.hint = Tr::tr("The two give every state the same number.");
        const Coordinates& coordinates = *second_.answer->problem->coordinates;
        std::vector<std::pair<double, int>> changes;
        for (int variable = 0; variable < graph_.variableCount(); ++variable) {
            double most = 0;
            for (int entry = coordinates.variableOffset(variable);
                 entry < coordinates.variableOffset(variable + 1); ++entry) {
                most = std::max(most, std::abs(second[entry] - first[entry]));
            }
            if (most > noise) {
                changes.emplace_back(graph_.clampedState(variable) ? 0 : -most, variable);
            }
        }
        std::ranges::sort(changes);
        for (const auto& [most, variable] : changes) {
            for (int state = 0; state < graph_.states(variable); ++state) {
                if (const int entry = coordinates.variableOffset(variable) + state;
                    std::abs(second[entry] - first[entry]) > noise) {
                    addRow(variable, {{toQt(graph_.variableName(variable))},
                                      {toQt(graph_.stateName(variable, state))},
                                      {format(first[entry]), first[entry]},
                                      {format(second[entry]), second[entry]}});
                }
            }
        }
    }

    void addRow(int variable, std::vector<Cell> cells) {
        if (++rows_ <= mostCompared) {
            result_.variables.push_back(variable);
            result_.table.rows.push_back(std::move(cells));
        }
    }

    void markDifference(int variable) {
        for (Shading& shading : std::span(shadings_).subspan(areAlike_ ? 0 : 1)) {
            shading.marks.resize(graph_.variableCount());
            shading.marks[variable] = Shading::Mark::Differs;
        }
    }

    Comparison finish() {
        result_.table.title = Tr::tr("Differences");
        if (rows_ > mostCompared) {
            result_.sentence +=
                Tr::tr(" The first %L1 of %L2 rows are listed.").arg(mostCompared).arg(rows_);
        }
        const auto isLaidOut = [](const Case& each) {
            return each.scene->sharedGraph() == each.answer->graph;
        };
        for (int side = 0; side < 2 && isLaidOut(first_) && isLaidOut(second_); ++side) {
            const Case& shown = side == 0 ? first_ : second_;
            shadings_[side].caption.prepend(shown.name + " · ");
            shadings_[side].tightened = shown.answer->analysis.clusters;
            result_.sides.push_back({shown.scene, std::move(shadings_[side])});
        }
        return std::move(result_);
    }

    const Case& first_;
    const Case& second_;
    const FactorGraph& graph_;
    bool areAlike_;
    std::array<Shading, 2> shadings_;
    std::size_t rows_ = 0;
    Comparison result_;
};

} // namespace

Comparison compareCases(const Case& first, const Case& second, Aspect aspect, int seed,
                        const RunControl& control) {
    CaseComparer comparer(first, second);
    return aspect == Aspect::BestStates  ? comparer.byBestStates()
           : aspect == Aspect::Marginals ? comparer.byMarginals()
                                         : comparer.byProbabilities(seed, control);
}

} // namespace tightrope::ui
