#include <tightrope/inference/questions/losses.h>

#include <tightrope/inference/exact/exact_solver.h>
#include <tightrope/model/wide/rule_diagrams.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tightrope {
namespace {

/// A marginal below this is the solver's rounding.
constexpr double leastMarginal = 1e-9;

double bestPathOf(const ScoredDiagram& diagram) {
    if (!diagram.shape) {
        return diagram.constant;
    }
    std::vector<double> best(diagram.shape->nodeCount(), forbidden);
    best[0] = diagram.constant;
    for (int arc = 0; const auto [from, to, label] : diagram.shape->arcs) {
        best[to] = std::max(best[to], best[from] + diagram.scores[arc++]);
    }
    return best.back();
}

/// A rule's diagrams may not all reach their best at once.
double ceilingOf(const WideFactor& wide) {
    double ceiling = 0;
    for (const ScoredDiagram& diagram : wide.diagrams) {
        ceiling += bestPathOf(diagram);
    }
    return ceiling;
}

/// Sums along a diagram round differently from the rule's own.
bool fallsShort(double score, double best) {
    return score == forbidden || best - score > 1e-12 * std::abs(best);
}

class LossList {
public:
    explicit LossList(const FactorGraph& graph) : graph_(graph) {}

    void addTable(int factor, std::span<const double> joint) {
        const auto scores = graph_.scores(factor);
        const double best = bestOf(factor);
        double loses = 0;
        for (std::size_t entry = 0; entry < joint.size(); ++entry) {
            loses += joint[entry] > leastMarginal ? joint[entry] * (best - scores[entry]) : 0;
        }
        add(factor, loses);
    }

    /// A shortfall of up to `noise` is none.
    void addScore(int factor, double score, double noise = 0) {
        if (score == forbidden) {
            add(factor, hardCost);
        } else if (!graph_.isWide(factor) ||
                   (fallsShort(score + noise, ceilingOf(graph_.wideFactor(factor))) &&
                    fallsShort(score + noise, bestOf(factor)))) {
            add(factor, bestOf(factor) - score);
        }
    }

    std::vector<FactorLoss> ranked() {
        std::ranges::stable_sort(losses_, std::greater(), &FactorLoss::loses);
        return std::move(losses_);
    }

private:
    void add(int factor, double loses) {
        if (loses > 0) {
            losses_.push_back({factor, loses});
        }
    }

    double bestOf(int factor) {
        if (!graph_.isWide(factor) && !graph_.sharesTable(factor)) {
            return bestScoreOf(graph_, factor);
        }
        const void* storage = graph_.isWide(factor)
                                  ? static_cast<const void*>(&graph_.wideFactor(factor))
                                  : graph_.scores(factor).data();
        const auto [known, isNew] = sharedBests_.try_emplace(storage);
        return isNew ? known->second = bestScoreOf(graph_, factor) : known->second;
    }

    const FactorGraph& graph_;
    std::map<const void*, double> sharedBests_;
    std::vector<FactorLoss> losses_;
};

/// The flow along each arc of a diagram with one layer, which has no coordinates of its own.
std::vector<double> flowsOfOneLayer(const Diagram& shape, std::span<const double> distribution) {
    std::vector<double> flows(shape.arcCount(), 0);
    for (int state = 0; const int label : shape.labels(0)) {
        if (const int arc = shape.follow(0, label); arc >= 0) {
            flows[arc] += distribution[state];
        }
        ++state;
    }
    return flows;
}

} // namespace

double bestScoreOf(const FactorGraph& graph, int factor) {
    if (!graph.isWide(factor)) {
        return std::ranges::max(graph.scores(factor));
    }
    const WideFactor& wide = graph.wideFactor(factor);
    if (wide.diagrams.size() <= 1) {
        return ceilingOf(wide);
    }
    // By itself, such a rule has a tight relaxation.
    FactorGraph alone;
    std::vector<int> scope;
    scope.reserve(wide.stateCounts.size());
    for (const int states : wide.stateCounts) {
        scope.push_back(alone.addVariable(states));
    }
    alone.addWideFactorLike(scope, graph, factor);
    return solveExact(compile(alone), {}, {.threads = 1}).value;
}

std::vector<FactorLoss> lossesOf(const FactorGraph& graph, std::span<const int> assignment) {
    LossList list(graph);
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        if (!graph.isSwitchedOff(factor)) {
            list.addScore(factor, graph.factorScore(factor, assignment));
        }
    }
    return list.ranked();
}

std::vector<FactorLoss> relaxedLossesOf(const FactorGraph& graph, const Coordinates& coordinates,
                                        std::span<const double> marginals) {
    LossList list(graph);
    auto placed = coordinates.diagrams().begin();
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        if (graph.isSwitchedOff(factor)) {
            continue;
        }
        if (!graph.isWide(factor)) {
            list.addTable(factor, jointOfFactor(graph, factor, coordinates, marginals));
            continue;
        }
        double score = 0;
        double size = 0;
        for (const ScoredDiagram& diagram : graph.wideFactor(factor).diagrams) {
            std::vector<double> flows;
            if (diagram.variables.size() > 1) {
                const auto own = marginals.subspan((placed++)->offset, diagram.scores.size());
                flows.assign(own.begin(), own.end());
            } else if (diagram.variables.size() == 1) {
                const int variable = graph.scope(factor)[diagram.variables[0]];
                flows =
                    flowsOfOneLayer(*diagram.shape, coordinates.ofVariable(marginals, variable));
            }
            score += diagram.constant;
            for (std::size_t arc = 0; arc < flows.size(); ++arc) {
                if (flows[arc] > leastMarginal) {
                    score += flows[arc] * diagram.scores[arc];
                    size += flows[arc] * std::abs(diagram.scores[arc]);
                }
            }
        }
        list.addScore(factor, score, leastMarginal * size);
    }
    return list.ranked();
}

} // namespace tightrope
