// Existential directional arc consistency on pairs (de Givry, Heras, Zytnicki and Larrosa, 2005).
// Every state keeps a free partner in each pair, costs move towards earlier variables, and every
// variable keeps one state that is free together with its partners. A diagram takes in its
// variables' costs and gives them back in order, as Lee and Leung (2009) do for global functions.
#include <tightrope/inference/exact/soft_network.h>

#include <algorithm>

namespace tightrope {
namespace {

/// Existential supports can trade ever smaller costs without end, so a gain must be this share of
/// the loss that would close the node.
constexpr double leastShareGained = 1e-4;
constexpr double workPerStep = 15;

} // namespace

void SoftNetwork::noteChange(int variable, bool hasShrunk) {
    if (hasShrunk) {
        shrunk_.push(variable);
    }
    risen_.pushSorted(variable);
    unsupported_.push(variable);
}

/// Moves a variable's least cost to the loss, and drops the states that then cost too much.
bool SoftNetwork::normalise(int variable, bool hasRisen) {
    double least = ruledOut;
    for (const int state : states(variable)) {
        least = std::min(least, cost(variable, state));
    }
    if (!(cells_[lossCell] + least < slack_)) {
        return false;
    }
    if (least != 0) {
        change(lossCell, cells_[lossCell] + least);
    }
    const double room = slack_ - cells_[lossCell];
    const int before = counts_[variable];
    for (int place = before - 1; place >= 0; --place) {
        const int state = states(variable)[place];
        if (const double left = cost(variable, state) - least; left >= room) {
            drop(variable, state);
        } else if (least != 0) {
            change(costCell(variable, state), left);
        }
    }
    if (hasRisen || counts_[variable] < before) {
        noteChange(variable, counts_[variable] < before);
    }
    work_ += workPerStep + 2 * before;
    return true;
}

bool SoftNetwork::pruneEverything() {
    const double room = slack_ - cells_[lossCell];
    if (room >= prunedAtRoom_) {
        return true;
    }
    prunedAtRoom_ = room;
    const double* costs = &cells_[costCell(0, 0)];
    for (int variable = 0; variable < variableCount(); ++variable) {
        bool isTooDear = false;
        for (int state = 0; state < variables_[variable].stateCount; ++state, ++costs) {
            isTooDear |= *costs >= room && *costs != ruledOut;
        }
        if (isTooDear && !normalise(variable, false)) {
            return false;
        }
    }
    work_ += static_cast<double>(stateLists_.size() + 2 * variables_.size());
    return true;
}

/// The least that a state costs in a pair, with or without its partner's own cost.
template <bool withCosts>
double SoftNetwork::bestBeside(const Side& side, const Side& opposite, int state) {
    const double* row = side.table + state * variables_[side.other].stateCount;
    const double* moved = &cells_[opposite.moved];
    const double* costs = &cells_[costCell(side.other, 0)];
    const double own = cells_[side.moved + state];
    int& support = supports_[side.supports + state];
    if (row[support] - moved[support] - own + (withCosts ? costs[support] : 0) <= negligible_ &&
        costs[support] != ruledOut) {
        return 0;
    }
    double least = ruledOut;
    for (const int partner : states(side.other)) {
        const double total = row[partner] - moved[partner] + (withCosts ? costs[partner] : 0);
        if (total < least) {
            least = total;
            support = partner;
        }
    }
    work_ += 2 * counts_[side.other];
    return least - own > negligible_ ? least - own : 0;
}

bool SoftNetwork::findSupports(int sideIndex) {
    const Side& side = sides_[sideIndex];
    bool hasRisen = false;
    bool hasChanged = false;
    work_ += workPerStep + 3 * counts_[side.variable];
    for (int place = counts_[side.variable] - 1; place >= 0; --place) {
        const int state = states(side.variable)[place];
        const double gain = bestBeside<false>(side, sides_[sideIndex ^ 1], state);
        if (gain == 0) {
            continue;
        }
        hasChanged = true;
        hasRisen = hasRisen || cost(side.variable, state) <= negligible_;
        if (gain == ruledOut) {
            drop(side.variable, state);
            noteChange(side.variable, true);
        } else {
            change(side.moved + state, cells_[side.moved + state] + gain);
            change(costCell(side.variable, state), cost(side.variable, state) + gain);
        }
    }
    lastRevised_ = hasChanged ? sideIndex / 2 : lastRevised_;
    return !hasChanged || normalise(side.variable, hasRisen);
}

/// Gives each state the least that it costs together with its partner, taking from the partner's
/// own costs no more than that needs.
bool SoftNetwork::findFullSupports(int sideIndex) {
    const Side& side = sides_[sideIndex];
    const Side& opposite = sides_[sideIndex ^ 1];
    bool hasChanged = false;
    work_ += workPerStep + 3 * counts_[side.variable];
    for (int place = counts_[side.variable] - 1; place >= 0; --place) {
        const int state = states(side.variable)[place];
        gains_[state] = bestBeside<true>(side, opposite, state);
        hasChanged = hasChanged || gains_[state] > 0;
        if (gains_[state] == ruledOut) {
            drop(side.variable, state);
            noteChange(side.variable, true);
        }
    }
    if (!hasChanged) {
        return true;
    }
    lastRevised_ = sideIndex / 2;
    bool hasRisen = false;
    for (const int state : states(side.variable)) {
        if (gains_[state] > 0) {
            hasRisen = hasRisen || cost(side.variable, state) <= negligible_;
            change(side.moved + state, cells_[side.moved + state] + gains_[state]);
            change(costCell(side.variable, state), cost(side.variable, state) + gains_[state]);
        }
    }
    const double* moved = &cells_[side.moved];
    for (const int partner : states(side.other)) {
        if (cost(side.other, partner) == 0) {
            continue;
        }
        const double* column = opposite.table + partner * variables_[side.variable].stateCount;
        double least = ruledOut;
        for (const int state : states(side.variable)) {
            least = std::min(least, column[state] - moved[state]);
        }
        if (least < cells_[opposite.moved + partner]) {
            change(costCell(side.other, partner),
                   std::max(0.0,
                            cost(side.other, partner) + least - cells_[opposite.moved + partner]));
            change(opposite.moved + partner, least);
        }
        work_ += 2 * counts_[side.variable];
    }
    return normalise(side.variable, hasRisen);
}

bool SoftNetwork::findExistentialSupport(int variable) {
    Variable& own = variables_[variable];
    const double room = slack_ - cells_[lossCell];
    const double enough =
        std::max(negligible_, room == ruledOut ? 1e8 * negligible_ : leastShareGained * room);
    const auto isNearlyFree = [&](int state) {
        double total = cost(variable, state);
        for (auto side = own.sides.begin(); side != own.sides.end() && total <= enough; ++side) {
            // Later neighbours have given their costs already, and settled ones have none.
            if (sides_[*side].other < variable && counts_[sides_[*side].other] > 1) {
                total += bestBeside<true>(sides_[*side], sides_[*side ^ 1], state);
            }
            work_ += 4;
        }
        return total <= enough;
    };
    if (isNearlyFree(own.support)) {
        return true;
    }
    if (const auto found = std::ranges::find_if(states(variable), isNearlyFree);
        found != states(variable).end()) {
        own.support = *found;
        return true;
    }
    return std::ranges::all_of(own.sides, [&](int side) {
        return counts_[sides_[side].other] == 1 || findFullSupports(side);
    });
}

bool SoftNetwork::isSupportIntact(const Layer& layer) const {
    return std::ranges::any_of(states(layer.variable), [&](int state) {
        return layer.labels[state] == layer.support && cost(layer.variable, state) <= negligible_;
    });
}

/// Adds a gain, which may be negative, to the states of each label.
bool SoftNetwork::moveToLayer(Layer& layer, const double* gains) {
    if (std::all_of(gains, gains + layer.labelCount, [](double gain) { return gain == 0; })) {
        return true;
    }
    bool hasRisen = false;
    for (int place = counts_[layer.variable] - 1; place >= 0; --place) {
        const int state = states(layer.variable)[place];
        const double gain = gains[layer.labels[state]];
        if (gain == ruledOut) {
            drop(layer.variable, state);
            noteChange(layer.variable, true);
        } else if (gain != 0) {
            hasRisen = hasRisen || (gain > 0 && cost(layer.variable, state) <= negligible_);
            change(costCell(layer.variable, state), cost(layer.variable, state) + gain);
        }
    }
    for (int label = 0; label < layer.labelCount; ++label) {
        if (gains[label] != 0 && gains[label] != ruledOut) {
            change(layer.moved + label, cells_[layer.moved + label] + gains[label]);
        }
    }
    return normalise(layer.variable, hasRisen);
}

bool SoftNetwork::reviseWide(int index) {
    const Wide& wide = wides_[index];
    const Diagram& shape = *wide.shape;
    const auto layers = std::span(layers_).subspan(wide.firstLayer, shape.layerCount());
    work_ += 2 * workPerStep * shape.layerCount() + 5.0 * shape.arcCount();
    // A label's weight is the least that its states cost, less what has moved to them.
    weights_.clear();
    for (const Layer& layer : layers) {
        weights_.resize(weights_.size() + layer.labelCount, ruledOut);
        double* weights = &*(weights_.end() - layer.labelCount);
        for (const int state : states(layer.variable)) {
            const int label = layer.labels[state];
            weights[label] =
                std::min(weights[label], cost(layer.variable, state) - cells_[layer.moved + label]);
        }
    }
    std::fill_n(backward_.begin(), shape.nodeCount() - 1, ruledOut);
    backward_[shape.nodeCount() - 1] = 0;
    double* weights = weights_.data() + weights_.size();
    for (int at = shape.layerCount() - 1; at >= 0; --at) {
        weights -= layers[at].labelCount;
        for (int arc = shape.firstArcOf(at), end = shape.firstArcOf(at + 1); arc < end; ++arc) {
            const auto [from, to, label] = shape.arcs[arc];
            backward_[from] =
                std::min(backward_[from], backward_[to] + wide.costs[arc] + weights[label]);
        }
    }
    if (const double gain = backward_[0] - cells_[wide.lossCell]; gain > negligible_) {
        lastRevised_ = static_cast<int>(sides_.size() / 2) + index;
        if (!(cells_[lossCell] + gain < slack_)) {
            return false;
        }
        change(lossCell, cells_[lossCell] + gain);
        change(wide.lossCell, backward_[0]);
    }
    std::fill_n(forward_.begin(), shape.nodeCount(), ruledOut);
    forward_[0] = -backward_[0];
    for (int at = 0, onPath = 0; at < shape.layerCount(); weights += layers[at++].labelCount) {
        Layer& layer = layers[at];
        std::fill_n(gains_.begin(), layer.labelCount, ruledOut);
        double leastOnPath = ruledOut;
        const int lastOnPath = onPath;
        for (int arc = shape.firstArcOf(at), end = shape.firstArcOf(at + 1); arc < end; ++arc) {
            const auto [from, to, label] = shape.arcs[arc];
            const double rest = wide.costs[arc] + backward_[to];
            gains_[label] = std::min(gains_[label], forward_[from] + rest);
            if (from == lastOnPath && rest + weights[label] < leastOnPath) {
                leastOnPath = rest + weights[label];
                onPath = to;
                layer.support = label;
            }
        }
        for (int label = 0; label < layer.labelCount; ++label) {
            const double gain = gains_[label] - cells_[layer.moved + label];
            const bool isGone = weights[label] == ruledOut;
            gains_[label] = isGone || std::abs(gain) <= negligible_ ? 0 : gain;
            weights[label] = isGone || gain == ruledOut
                                 ? ruledOut
                                 : -(cells_[layer.moved + label] + gains_[label]);
        }
        if (!moveToLayer(layer, gains_.data())) {
            lastRevised_ = static_cast<int>(sides_.size() / 2) + index;
            return false;
        }
        for (int arc = shape.firstArcOf(at), end = shape.firstArcOf(at + 1); arc < end; ++arc) {
            const auto [from, to, label] = shape.arcs[arc];
            forward_[to] =
                std::min(forward_[to], forward_[from] + wide.costs[arc] + weights[label]);
        }
    }
    return true;
}

/// The cheapest steps come first.
bool SoftNetwork::drainQueues() {
    const double until = work_ + patience_;
    while (true) {
        if (work_ > until) { // Diagrams that disagree on the variables' order can pass costs round.
            risen_.clear();
            unsupported_.clear();
        }
        bool isConsistent = true;
        if (!shrunk_.empty()) {
            const int variable = shrunk_.popFirst();
            isConsistent = normalise(variable, false) &&
                           std::ranges::all_of(variables_[variable].sides,
                                               [&](int side) { return findSupports(side ^ 1); });
            for (const int layer : variables_[variable].layers) {
                staleWides_.push(layers_[layer].wide);
            }
        } else if (!risen_.empty()) {
            const int variable = risen_.popLargest();
            for (const int side :
                 counts_[variable] > 1 ? variables_[variable].sides : std::span<const int>()) {
                if (const int other = sides_[side].other; counts_[other] > 1 && other > variable) {
                    unsupported_.push(other);
                } else if (counts_[other] > 1) {
                    isConsistent = isConsistent && findFullSupports(side ^ 1);
                }
            }
            for (const int index : variables_[variable].layers) {
                const Layer& layer = layers_[index];
                if ((wides_[layer.wide].isShort && index > wides_[layer.wide].firstLayer) ||
                    !isSupportIntact(layer)) {
                    staleWides_.push(layer.wide);
                }
            }
        } else if (!staleWides_.empty()) {
            isConsistent = reviseWide(staleWides_.popFirst());
        } else if (!unsupported_.empty()) {
            const int variable = unsupported_.popFirst();
            isConsistent = counts_[variable] == 1 || findExistentialSupport(variable);
        } else {
            return true;
        }
        if (!isConsistent) {
            return false;
        }
    }
}

bool SoftNetwork::propagate(double cutoff) {
    slack_ = ceiling_ - cutoff;
    lastRevised_ = -1;
    bool isConsistent = cells_[lossCell] < slack_;
    while (isConsistent) {
        isConsistent = drainQueues() && pruneEverything();
        if (shrunk_.empty()) {
            break;
        }
    }
    if (!isConsistent && lastRevised_ >= 0) {
        ++conflicts_[lastRevised_];
    }
    return isConsistent;
}

} // namespace tightrope
