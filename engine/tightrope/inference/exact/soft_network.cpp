// Builds the network and keeps its trail. soft_propagation.cpp moves its costs.
#include <tightrope/inference/exact/soft_network.h>

#include <tightrope/core/limits.h>

#include <algorithm>
#include <numeric>

namespace tightrope {
namespace {

/// The diagram of a table, in which the rows that end alike are held once.
ScoredDiagram diagramOfTable(std::span<const int> scope, std::span<const int> stateCounts,
                             std::span<const double> table) {
    std::int64_t arcsLeft = limits::tableEntries;
    return buildDiagram({.variables = {scope.begin(), scope.end()},
                         .symbols =
                             [&](int step) {
                                 std::vector<std::int64_t> states(stateCounts[scope[step]]);
                                 std::iota(states.begin(), states.end(), 0);
                                 return states;
                             },
                         .move =
                             [&](int step, std::int64_t entry, std::int64_t state) {
                                 return DiagramRecipe::Move{
                                     entry * stateCounts[scope[step]] + state, 0};
                             },
                         .finish = [&](std::int64_t entry) { return table[entry]; }},
                        arcsLeft);
}

} // namespace

SoftNetwork::SoftNetwork(DualPoint& dual, const StateMask& mask)
    : ceiling_(dual.bound()), negligible_(1e-12 * dual.problem().scale()), cells_{0},
      patience_(1e5 + 300 * dual.graph().coordinates().unsharedSize()) {
    const RegionGraph& graph = dual.graph();
    const Coordinates& coordinates = graph.coordinates();
    const Problem& problem = dual.problem();
    std::vector<double> scores(coordinates.maxStates());
    for (int variable = 0; variable < graph.variableCount(); ++variable) {
        const int offset = graph.offset(variable);
        variables_.push_back({offset, graph.size(variable)});
        dual.table(variable, scores.data());
        const double best = maxplus::largest(scores.data(), graph.size(variable));
        for (int state = 0; state < graph.size(variable); ++state) {
            const bool isLeft = mask[offset + state] != 0 && maxplus::isAlive(scores[state]);
            cells_.push_back(isLeft ? best - scores[state] : ruledOut);
            stateLists_.push_back(state);
        }
        const auto first = stateLists_.begin() + offset;
        counts_.push_back(
            static_cast<int>(std::partition(first, stateLists_.end(),
                                            [&](int state) { return has(variable, state); }) -
                             first));
    }
    std::map<int, std::array<const double*, 2>> pairTables;
    for (int scope = 0; scope < coordinates.scopeCount(); ++scope) {
        const int region = graph.variableCount() + scope;
        if (graph.isPair(region)) {
            addPair(dual, region, pairTables);
            continue;
        }
        std::vector<std::span<const double>> messages;
        ScoredDiagram diagram = diagramOfTable(coordinates.scope(scope), coordinates.stateCounts(),
                                               coordinates.ofScope(problem.scores, scope));
        for (const int index : graph.childLinks(region)) {
            const RegionGraph::Link& link = graph.link(index);
            const auto own =
                std::span(dual.messages()).subspan(link.message, graph.size(link.child));
            if (own.size() > 1) {
                messages.push_back(own);
            } else {
                diagram.constant += own[0];
            }
        }
        addWide(std::move(diagram), messages, dual.best(region));
    }
    for (int index = 0; index < std::ssize(coordinates.diagrams()); ++index) {
        const auto& [shape, variables, offset, firstLayer] = coordinates.diagrams()[index];
        std::vector<std::span<const double>> messages;
        for (const Coordinates::Layer& layer : coordinates.layersIn(index)) {
            messages.push_back(
                std::span(dual.messages()).subspan(layer.labelOffset, layer.labelCount));
        }
        const auto arcs = problem.scores.begin() + offset;
        addWide({shape, variables, {arcs, arcs + shape->arcCount()}}, messages,
                dual.bestFromNodes(index)[0]);
    }
    conflicts_.assign(sides_.size() / 2 + wides_.size(), 1);
    gains_.resize(coordinates.maxStates());
    staleWides_.resize(wides_.size());
    for (Queue* queue : {&shrunk_, &risen_, &unsupported_}) {
        queue->resize(variables_.size());
    }
    for (int variable = 0; variable < variableCount(); ++variable) {
        noteChange(variable, true);
    }
    constexpr double workToSetUp = 30;
    work_ = workToSetUp * coordinates.size();
}

/// A message that is ruled out belongs to states that are, so any number serves for it.
int SoftNetwork::addCells(std::span<const double> values, double shift) {
    const int first = static_cast<int>(cells_.size());
    for (const double value : values) {
        cells_.push_back(std::isnan(value) ? 0 : value - shift);
    }
    return first;
}

void SoftNetwork::addPair(DualPoint& dual, int region,
                          std::map<int, std::array<const double*, 2>>& tables) {
    const RegionGraph& graph = dual.graph();
    const auto pair = graph.variables(region);
    const auto [known, isNew] = tables.try_emplace(graph.offset(region));
    if (isNew) {
        const int rows = graph.size(pair[0]);
        const int columns = graph.size(pair[1]);
        std::vector<double>& costs = tables_.emplace_back(2 * graph.size(region));
        for (int entry = 0; entry < graph.size(region); ++entry) {
            costs[entry] = costs[graph.size(region) + entry % columns * rows + entry / columns] =
                -dual.problem().scores[graph.offset(region) + entry];
        }
        known->second = {costs.data(), costs.data() + graph.size(region)};
    }
    const double best = dual.best(region);
    for (const int own : {0, 1}) {
        const RegionGraph::Link& link = graph.link(graph.childLinks(region)[own]);
        variables_[pair[own]].sides.push_back(static_cast<int>(sides_.size()));
        sides_.push_back(
            {pair[own], pair[1 - own], known->second[own],
             addCells(std::span(dual.messages()).subspan(link.message, graph.size(pair[own])),
                      own == 0 ? best : 0),
             static_cast<int>(supports_.size())});
        supports_.resize(supports_.size() + graph.size(pair[own]), 0);
    }
}

void SoftNetwork::addWide(ScoredDiagram diagram,
                          const std::vector<std::span<const double>>& messages, double best) {
    if (!diagram.shape) {
        return;
    }
    constexpr std::size_t longestShort = 6;
    const double lost = diagram.constant - best;
    Wide wide{diagram.shape, std::move(diagram.scores), static_cast<int>(layers_.size()),
              addCells(std::span(&lost, 1), 0), diagram.variables.size() <= longestShort};
    std::ranges::transform(wide.costs, wide.costs.begin(), std::negate());
    int open = 0;
    for (int index = 0; index < wide.shape->layerCount(); ++index) {
        const int variable = diagram.variables[index];
        variables_[variable].layers.push_back(static_cast<int>(layers_.size()));
        layers_.push_back({static_cast<int>(wides_.size()), variable,
                           wide.shape->layers[index].labelCount, wide.shape->labels(index).data(),
                           addCells(messages[index], 0)});
        open += counts_[variable] > 1 ? 1 : 0;
    }
    counts_.push_back(open);
    const auto nodes = std::max<std::size_t>(forward_.size(), wide.shape->nodeCount());
    forward_.resize(nodes);
    backward_.resize(nodes);
    wides_.push_back(std::move(wide));
}

int SoftNetwork::likeliestState(int variable) const {
    const int support = variables_[variable].support;
    return cost(variable, support) <= negligible_
               ? support
               : std::ranges::min(states(variable), {},
                                  [&](int state) { return cost(variable, state); });
}

double SoftNetwork::weightedDegree(int variable) const {
    double degree = 0;
    for (const int side : variables_[variable].sides) {
        degree += counts_[sides_[side].other] > 1 ? conflicts_[side / 2] : 0;
    }
    for (const int layer : variables_[variable].layers) {
        const int wide = layers_[layer].wide;
        degree += counts_[variableCount() + wide] > 1 ? conflicts_[sides_.size() / 2 + wide] : 0;
    }
    return degree;
}

void SoftNetwork::drop(int variable, int state) {
    int* const list = &stateLists_[variables_[variable].offset];
    countTrail_.emplace_back(variable, counts_[variable]);
    const int left = --counts_[variable];
    std::swap(*std::find(list, list + left, state), list[left]);
    change(costCell(variable, state), ruledOut);
    for (const int layer : left == 1 ? variables_[variable].layers : std::span<const int>()) {
        const int count = variableCount() + layers_[layer].wide;
        countTrail_.emplace_back(count, counts_[count]--);
    }
}

void SoftNetwork::restrict(int variable, int first, int last, bool keepsThose) {
    for (int place = counts_[variable] - 1; place >= 0; --place) {
        if (const int state = states(variable)[place];
            (first <= state && state <= last) != keepsThose) {
            drop(variable, state);
            noteChange(variable, true);
        }
    }
}

void SoftNetwork::undo(Mark mark) {
    work_ += static_cast<double>(2 * (cellTrail_.size() - mark.cells));
    for (; cellTrail_.size() > mark.cells; cellTrail_.pop_back()) {
        cells_[cellTrail_.back().first] = cellTrail_.back().second;
    }
    for (; countTrail_.size() > mark.counts; countTrail_.pop_back()) {
        counts_[countTrail_.back().first] = countTrail_.back().second;
    }
    for (Queue* queue : {&shrunk_, &risen_, &unsupported_, &staleWides_}) {
        queue->clear();
    }
    prunedAtRoom_ = -forbidden;
}

int SoftNetwork::Queue::popFirst() {
    const int item = items_.front();
    items_.pop_front();
    holds_[item] = 0;
    return item;
}

void SoftNetwork::Queue::pushSorted(int item) {
    if (holds_[item] == 0) {
        push(item);
        std::ranges::push_heap(items_);
    }
}

int SoftNetwork::Queue::popLargest() {
    std::ranges::pop_heap(items_);
    const int item = items_.back();
    items_.pop_back();
    holds_[item] = 0;
    return item;
}

void SoftNetwork::Queue::clear() {
    for (const int item : items_) {
        holds_[item] = 0;
    }
    items_.clear();
}

} // namespace tightrope
