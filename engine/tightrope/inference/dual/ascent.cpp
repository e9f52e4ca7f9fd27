// Block-coordinate descent on the dual of the relaxation, in the order of sequential reweighted
// message passing (SRMP; Kolmogorov, 2015). Each step collects the max-marginals of a region's
// parents, and hands shares of them on to the parents that the pass has yet to reach.
#include <tightrope/inference/dual/ascent.h>

#include <algorithm>

namespace tightrope {
namespace {

constexpr int everyLink = 0;

} // namespace

Ascent::Ascent(const RegionGraph& graph)
    : graph_(graph), reaches_(graph.linkCount(), 0), weights_(graph.regionCount()),
      table_(graph.largestSize()) {
    for (int region = 0; region < graph.regionCount(); ++region) {
        if (!graph.parentLinks(region).empty() || !graph.layersOf(region).empty()) {
            order_.push_back(region);
        }
    }
    std::ranges::stable_sort(order_, {}, [&](int region) {
        return std::pair(graph.variables(region).front(), graph.variables(region).back());
    });
    std::vector<int> position(graph.regionCount(), -1);
    for (int index = 0; index < std::ssize(order_); ++index) {
        position[order_[index]] = index;
    }
    for (int index = 0; index < graph.linkCount(); ++index) {
        const auto& link = graph.link(index);
        const auto meet = [&](int region) {
            if (position[region] >= 0 && region != link.child) {
                const Direction side =
                    position[region] > position[link.child] ? Forwards : Backwards;
                reaches_[index] = static_cast<char>(reaches_[index] | bit(side));
            }
        };
        meet(link.parent);
        for (const int sibling : graph.childLinks(link.parent)) {
            meet(graph.link(sibling).child);
        }
        const double overhead = graph.isPair(link.parent) ? 30 : 70;
        // Pairs and long rows of scopes are worked through several entries at a time.
        constexpr int longRows = 256;
        const int size = graph.size(link.parent);
        const bool isScope = link.parent < graph.variableCount() + graph.coordinates().scopeCount();
        const int singly = graph.isPair(link.parent) ? 0
                           : isScope                 ? std::min(size, longRows)
                                                     : size;
        sweepWork_ += overhead + 2.0 * singly + 0.3 * (size - singly);
    }
    for (const int region : order_) {
        for (const Direction direction : {Forwards, Backwards}) {
            const auto parents = graph.parentLinks(region);
            const auto onward = std::ranges::count_if(
                parents, [&](int link) { return (reaches_[link] & bit(direction)) != 0; });
            const auto children = std::ranges::count_if(graph.childLinks(region), [&](int link) {
                return (position[graph.link(link).child] > position[region]) ==
                       (direction == Forwards);
            });
            weights_[region][direction] =
                1.0 /
                static_cast<double>(children + std::max(onward, std::ssize(parents) - onward));
        }
    }
    scheduleDiagrams();
    constexpr double workBetweenChecks = 1e6;
    regionsBetweenChecks_ =
        1 +
        static_cast<int>(workBetweenChecks * static_cast<double>(order_.size()) / (sweepWork_ + 1));
}

void Ascent::scheduleDiagrams() {
    const Coordinates& coordinates = graph_.coordinates();
    constexpr double workPerArc = 6;
    constexpr double workPerLayer = 60;
    sweepWork_ += workPerArc * graph_.arcCount();
    for (const Coordinates::PlacedDiagram& diagram : coordinates.diagrams()) {
        const auto [first, last] = std::ranges::minmax(diagram.variables);
        for (const int variable : diagram.variables) {
            layerReaches_.push_back(static_cast<char>((variable < last ? bit(Forwards) : 0) |
                                                      (variable > first ? bit(Backwards) : 0)));
            sweepWork_ += workPerLayer + workPerArc * coordinates.states(variable);
        }
    }
    for (std::vector<double>& demands : demands_) {
        demands.resize(coordinates.maxStates());
    }
}

bool Ascent::sweep(DualPoint& dual, const RunControl& control) {
    return pass(dual, Forwards, control) && pass(dual, Backwards, control);
}

bool Ascent::pass(DualPoint& dual, Direction direction, const RunControl& control) {
    const int behind = bit(direction == Forwards ? Backwards : Forwards);
    const int count = static_cast<int>(order_.size());
    for (int step = 0, untilCheck = 0; step < count; ++step, --untilCheck) {
        if (untilCheck == 0) {
            untilCheck = regionsBetweenChecks_;
            if (control.shouldStop()) {
                return false;
            }
        }
        const int region = order_[direction == Forwards ? step : count - 1 - step];
        collect(dual, region, behind);
        share(dual, region, weights_[region][direction], bit(direction));
    }
    return true;
}

bool Ascent::balance(DualPoint& dual, const RunControl& control) {
    for (std::size_t step = 0; step < order_.size(); ++step) {
        if (step % regionsBetweenChecks_ == 0 && control.shouldStop()) {
            return false;
        }
        const int region = order_[step];
        collect(dual, region, everyLink);
        const std::size_t holders =
            graph_.parentLinks(region).size() + (region >= graph_.variableCount() ? 1 : 0);
        share(dual, region, 1.0 / static_cast<double>(holders), everyLink);
    }
    return true;
}

void Ascent::collect(DualPoint& dual, int region, int links) {
    for (const int link : graph_.parentLinks(region)) {
        if ((reaches_[link] & links) == links) {
            dual.collect(link);
        }
    }
    for (const int layer : graph_.layersOf(region)) {
        if ((layerReaches_[layer] & links) == links) {
            dual.collect(graph_.coordinates().layers()[layer]);
        }
    }
}

TIGHTROPE_WIDEST void Ascent::share(DualPoint& dual, int region, double weight, int links) {
    if (!graph_.layersOf(region).empty()) {
        shareWithDiagrams(dual, region, links);
        return;
    }
    const int size = graph_.size(region);
    double* part = table_.data();
    dual.table(region, part);
    const double most = maxplus::largestOfMany(part, size);
    for (int entry = 0; entry < size; ++entry) {
        part[entry] =
            maxplus::isAlive(part[entry]) ? weight * (part[entry] - most) : DualPoint::dead;
    }
    for (const int link : graph_.parentLinks(region)) {
        if ((reaches_[link] & links) == links) {
            double* message = dual.message(graph_.link(link));
            for (int entry = 0; entry < size; ++entry) {
                message[entry] += part[entry];
            }
        }
    }
}

/// A layer cannot tell apart the states of one label, so it can take only the least of their
/// losses. Each state's loss is divided in proportion to what its parents could take. If all of
/// them can take it whole, those are the weights of SRMP.
void Ascent::shareWithDiagrams(DualPoint& dual, int variable, int links) {
    const int states = graph_.size(variable);
    const auto layers = graph_.coordinates().layers();
    double* part = table_.data();
    dual.table(variable, part);
    const double most = maxplus::largest(part, states);
    const auto tables = graph_.parentLinks(variable);
    const auto takers = static_cast<double>(
        std::ranges::count_if(tables, [&](int link) { return (reaches_[link] & links) == links; }));
    for (int state = 0; state < states; ++state) {
        part[state] = maxplus::isAlive(part[state]) ? part[state] - most : DualPoint::dead;
        demands_[0][state] = (static_cast<double>(tables.size()) - takers) * part[state];
        demands_[1][state] = takers * part[state];
    }
    labelBests_.clear();
    for (const int index : graph_.layersOf(variable)) {
        const int* labels = layers[index].labels;
        labelBests_.resize(labelBests_.size() + layers[index].labelCount, forbidden);
        double* bests = &*(labelBests_.end() - layers[index].labelCount);
        for (int state = 0; state < states; ++state) {
            bests[labels[state]] = maxplus::larger(part[state], bests[labels[state]]);
        }
        double* demands = demands_[(layerReaches_[index] & links) == links ? 1 : 0].data();
        for (int state = 0; state < states; ++state) {
            demands[state] += bests[labels[state]];
        }
    }
    double* weights = demands_[0].data();
    for (int state = 0; state < states; ++state) {
        const double demand = std::min(demands_[0][state], demands_[1][state]);
        weights[state] = demand < part[state] ? part[state] / demand : 1;
    }
    for (const int link : tables) {
        double* message = dual.message(graph_.link(link));
        for (int state = 0; (reaches_[link] & links) == links && state < states; ++state) {
            message[state] += weights[state] * part[state];
        }
    }
    const double* bests = labelBests_.data();
    for (const int index : graph_.layersOf(variable)) {
        const Coordinates::Layer& layer = layers[index];
        if ((layerReaches_[index] & links) == links) {
            double* least = demands_[1].data();
            std::fill_n(least, layer.labelCount, 1.0);
            for (int state = 0; state < states; ++state) {
                least[layer.labels[state]] = std::min(least[layer.labels[state]], weights[state]);
            }
            double* message = dual.message(layer);
            for (int label = 0; label < layer.labelCount; ++label) {
                message[label] +=
                    bests[label] == forbidden ? DualPoint::dead : least[label] * bests[label];
            }
        }
        bests += layer.labelCount;
    }
}

Assignment Ascent::decode(const DualPoint& dual) {
    const Coordinates& coordinates = graph_.coordinates();
    MaskedPaths paths(dual.problem(), std::span(dual.messages()).first(coordinates.labelCount()));
    Assignment assignment(graph_.variableCount(), -1);
    for (int variable = 0; variable < graph_.variableCount(); ++variable) {
        dual.table(variable, table_.data());
        for (const int region : graph_.regionsOf(variable)) {
            // A region with nothing decided has just given this variable all it knows.
            if (graph_.variables(region)[0] < variable) {
                addConditional(dual, region, variable, assignment);
            }
        }
        for (const int index : coordinates.layersOf(variable)) {
            const Coordinates::Layer& layer = coordinates.layers()[index];
            const std::span<const double> through = paths.bestThrough(layer);
            for (int state = 0; state < graph_.size(variable); ++state) {
                const int label = layer.labels[state];
                table_[state] += through[label] + dual.messages()[layer.labelOffset + label];
            }
        }
        int chosen = 0;
        double most = forbidden;
        for (int state = 0; state < graph_.size(variable); ++state) {
            if (table_[state] > most) {
                most = table_[state];
                chosen = state;
            }
        }
        assignment[variable] = chosen;
        paths.fix(variable, chosen);
    }
    return assignment;
}

void Ascent::addConditional(const DualPoint& dual, int region, int variable,
                            const Assignment& assignment) {
    if (graph_.isPair(region) && graph_.parentLinks(region).empty()) {
        dual.addRow(region, assignment[graph_.variables(region)[0]], table_.data());
        return;
    }
    // The decided variables lead the region's list, so what is left is one block of its table.
    int block = 0;
    int stride = 1;
    for (const int other : graph_.variables(region)) {
        if (other < variable) {
            block = block * graph_.size(other) + assignment[other];
        } else if (other > variable) {
            stride *= graph_.size(other);
        }
    }
    const int states = graph_.size(variable);
    for (int state = 0; state < states; ++state) {
        double most = forbidden;
        for (int rest = 0; rest < stride; ++rest) {
            most =
                maxplus::larger(dual.score(region, (block * states + state) * stride + rest), most);
        }
        table_[state] += most;
    }
}

} // namespace tightrope
