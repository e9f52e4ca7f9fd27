#include <tightrope/inference/dual/dual_point.h>

#include <tightrope/model/wide/diagram.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace tightrope {

using maxplus::isAlive;
using maxplus::larger;

DualPoint::DualPoint(const RegionGraph& graph, const Problem& problem)
    : graph_(&graph), problem_(&problem), messages_(graph.messageCount(), 0),
      stateScores_(problem.scores.begin(),
                   problem.scores.begin() + graph.coordinates().variableEntries()),
      distances_(graph.regionCount()), paths_(problem), parentScratch_(graph.largestSize()),
      axisScratch_(graph.largestSize()), childScratch_(graph.largestSize()) {
    if (graph.entryCount() > graph.coordinates().size()) {
        zeros_.assign(graph.largestSize(), 0);
    }
    std::map<int, maxplus::Distance> ofSharedTables;
    for (int region = graph.variableCount(); region < graph.regionCount(); ++region) {
        const auto variables = graph.variables(region);
        if (variables.size() != 2 || graph.size(variables[0]) != graph.size(variables[1]) ||
            !graph.parentLinks(region).empty()) {
            continue;
        }
        const auto known = ofSharedTables.find(graph.offset(region));
        distances_[region] =
            known != ofSharedTables.end()
                ? known->second
                : maxplus::recogniseDistance(scores(region), graph.size(variables[0]));
        if (graph.isShared(region)) {
            ofSharedTables.emplace_hint(known, graph.offset(region), distances_[region]);
        }
    }
}

void DualPoint::setMessages(std::span<const double> messages, bool valid) {
    const std::size_t count = std::min(messages.size(), messages_.size());
    for (std::size_t index = 0; index < count; ++index) {
        messages_[index] = valid || std::isfinite(messages[index]) ? messages[index] : 0;
    }
    for (int diagram = 0; diagram < std::ssize(graph_->coordinates().diagrams()); ++diagram) {
        paths_.forgetDiagram(diagram);
    }
}

void DualPoint::ruleOut(int region, int entry) {
    if (region < graph_->variableCount()) {
        stateScores_[graph_->offset(region) + entry] = forbidden;
    }
    for (const int link : graph_->parentLinks(region)) {
        message(graph_->link(link))[entry] = dead;
    }
}

const double* DualPoint::scores(int region) const {
    const int offset = graph_->offset(region);
    if (region < graph_->variableCount()) {
        return &stateScores_[offset];
    }
    return offset < std::ssize(problem_->scores) ? &problem_->scores[offset] : zeros_.data();
}

double DualPoint::score(int region, int entry) const {
    double total = scores(region)[entry];
    for (const int index : graph_->parentLinks(region)) {
        total -= messages_[graph_->link(index).message + entry];
    }
    for (const int index : graph_->childLinks(region)) {
        const auto& link = graph_->link(index);
        total += messages_[link.message + graph_->project(link, entry)];
    }
    for (const int index : graph_->layersOf(region)) {
        const Coordinates::Layer& layer = graph_->coordinates().layers()[index];
        total -= messages_[layer.labelOffset + layer.labels[entry]];
    }
    return total;
}

double DualPoint::arcScore(const Coordinates::Layer& layer, int arc) const {
    const Coordinates::PlacedDiagram& diagram = graph_->coordinates().diagrams()[layer.diagram];
    return problem_->scores[diagram.offset + arc] +
           messages_[layer.labelOffset + diagram.shape->arcs[arc].label];
}

TIGHTROPE_WIDEST void DualPoint::table(int region, double* out) const {
    const int size = graph_->size(region);
    const double* own = scores(region);
    for (int entry = 0; entry < size; ++entry) {
        out[entry] = own[entry];
    }
    for (const int index : graph_->parentLinks(region)) {
        const double* taken = &messages_[graph_->link(index).message];
        for (int entry = 0; entry < size; ++entry) {
            out[entry] -= taken[entry];
        }
    }
    for (const int index : graph_->layersOf(region)) {
        const Coordinates::Layer& layer = graph_->coordinates().layers()[index];
        const double* taken = &messages_[layer.labelOffset];
        for (int state = 0; state < size; ++state) {
            out[state] -= taken[layer.labels[state]];
        }
    }
    const auto children = graph_->childLinks(region);
    if (graph_->isPair(region)) {
        const auto& first = graph_->link(children[0]);
        const auto& second = graph_->link(children[1]);
        const int rows = graph_->size(first.child);
        const int columns = graph_->size(second.child);
        for (int row = 0; row < rows; ++row) {
            for (int column = 0; column < columns; ++column, ++out) {
                *out = *out + messages_[first.message + row] + messages_[second.message + column];
            }
        }
        return;
    }
    for (const int index : children) {
        const auto& link = graph_->link(index);
        const int* projection = graph_->projection(link);
        for (int entry = 0; entry < size; ++entry) {
            out[entry] += messages_[link.message + projection[entry]];
        }
    }
}

void DualPoint::addRow(int pair, int firstState, double* out) const {
    const auto links = graph_->childLinks(pair);
    const RegionGraph::Link& second = graph_->link(links[1]);
    const int columns = graph_->size(second.child);
    const double* row = scores(pair) + firstState * columns;
    const double ofRow = messages_[graph_->link(links[0]).message + firstState];
    for (int column = 0; column < columns; ++column) {
        out[column] += larger(row[column] + ofRow + messages_[second.message + column], forbidden);
    }
}

double DualPoint::best(int region) {
    double* values = childScratch_.data();
    if (region < graph_->variableCount()) {
        table(region, values);
        return maxplus::largest(values, graph_->size(region));
    }
    const int index = graph_->childLinks(region).back();
    const auto& link = graph_->link(index);
    bestThrough(index, values);
    double most = forbidden;
    for (int entry = 0; entry < graph_->size(link.child); ++entry) {
        most = larger(values[entry] + messages_[link.message + entry], most);
    }
    return most;
}

double DualPoint::bound() {
    PreciseSum total(problem_->constant);
    for (int region = 0; region < graph_->regionCount(); ++region) {
        total += best(region);
    }
    for (int diagram = 0; diagram < std::ssize(graph_->coordinates().diagrams()); ++diagram) {
        total += bestFromNodes(diagram)[0];
    }
    return total.rounded();
}

const double* DualPoint::scoresLessParents(int region) {
    const double* from = scores(region);
    const int size = graph_->size(region);
    for (const int index : graph_->parentLinks(region)) {
        const double* taken = &messages_[graph_->link(index).message];
        for (int entry = 0; entry < size; ++entry) {
            parentScratch_[entry] = from[entry] - taken[entry];
        }
        from = parentScratch_.data();
    }
    return from;
}

void DualPoint::bestThrough(int link, double* out) {
    const auto& own = graph_->link(link);
    if (own.projection >= 0) {
        // A scope is linked to its variables first, so any further link is to a cluster.
        const bool isPlain =
            own.parent < graph_->variableCount() + graph_->coordinates().scopeCount() &&
            graph_->childLinks(own.parent).size() == graph_->variables(own.parent).size();
        isPlain ? bestThroughAxes(link, out) : bestThroughTable(link, out);
        return;
    }
    const bool isFirst = graph_->childLinks(own.parent)[0] == link;
    const auto& other = graph_->link(isFirst ? link + 1 : link - 1);
    const double* in = &messages_[other.message];
    const int states = graph_->size(own.child);
    if (const maxplus::Distance distance = distances_[own.parent];
        distance.kind != maxplus::Distance::Kind::None) {
        maxplus::throughDistance(distance, scores(own.parent), states, in, out);
    } else if (isFirst) {
        maxplus::ontoRows(scoresLessParents(own.parent), states, graph_->size(other.child), in,
                          out);
    } else {
        maxplus::ontoColumns(scoresLessParents(own.parent), graph_->size(other.child), states, in,
                             out);
    }
}

void DualPoint::bestThroughAxes(int index, double* out) {
    const int parent = graph_->link(index).parent;
    auto links = graph_->childLinks(parent);
    const double* from = scoresLessParents(parent);
    int size = graph_->size(parent);
    for (int step = 0; links.size() > 1; ++step) {
        // Long rows vectorise best, so leading variables go first.
        const bool leading = links.front() != index;
        const auto& link = graph_->link(leading ? links.front() : links.back());
        links = links.subspan(leading ? 1 : 0, links.size() - 1);
        const int states = graph_->size(link.child);
        size /= states;
        double* to =
            links.size() == 1 ? out : (step % 2 == 0 ? axisScratch_ : parentScratch_).data();
        if (leading) {
            maxplus::ontoColumns(from, states, size, &messages_[link.message], to);
        } else {
            maxplus::ontoRows(from, size, states, &messages_[link.message], to);
        }
        from = to;
    }
}

void DualPoint::bestThroughTable(int index, double* out) {
    const auto& own = graph_->link(index);
    const int size = graph_->size(own.parent);
    const double* from = scoresLessParents(own.parent);
    // The last two messages are added on the way into the maximum, which covers triplets whole.
    std::array<const RegionGraph::Link*, 2> pending{};
    for (const int sibling : graph_->childLinks(own.parent)) {
        if (sibling == index) {
            continue;
        }
        if (pending[0] != nullptr) {
            const int* projection = graph_->projection(*pending[0]);
            for (int entry = 0; entry < size; ++entry) {
                parentScratch_[entry] =
                    from[entry] + messages_[pending[0]->message + projection[entry]];
            }
            from = parentScratch_.data();
        }
        pending = {pending[1], &graph_->link(sibling)};
    }
    std::fill_n(out, graph_->size(own.child), forbidden);
    const int* target = graph_->projection(own);
    const double* last = &messages_[pending[1]->message];
    const int* ontoLast = graph_->projection(*pending[1]);
    if (pending[0] == nullptr) {
        for (int entry = 0; entry < size; ++entry) {
            out[target[entry]] = larger(from[entry] + last[ontoLast[entry]], out[target[entry]]);
        }
        return;
    }
    const double* first = &messages_[pending[0]->message];
    const int* ontoFirst = graph_->projection(*pending[0]);
    for (int entry = 0; entry < size; ++entry) {
        const double sum = from[entry] + first[ontoFirst[entry]] + last[ontoLast[entry]];
        out[target[entry]] = larger(sum, out[target[entry]]);
    }
}

TIGHTROPE_WIDEST void DualPoint::collect(int link) {
    const auto& own = graph_->link(link);
    double* most = childScratch_.data();
    bestThrough(link, most);
    double* values = message(own);
    const int size = graph_->size(own.child);
    for (int entry = 0; entry < size; ++entry) {
        values[entry] = isAlive(most[entry] + values[entry]) ? -most[entry] : dead;
    }
}

void DualPoint::collect(const Coordinates::Layer& layer) {
    double* most = childScratch_.data();
    bestThrough(layer, most);
    double* values = message(layer);
    for (int label = 0; label < layer.labelCount; ++label) {
        values[label] = isAlive(most[label] + values[label]) ? -most[label] : dead;
    }
}

void DualPoint::belief(int variable, double* out) {
    const int states = graph_->size(variable);
    std::copy_n(scores(variable), states, out);
    for (const int link : graph_->parentLinks(variable)) {
        bestThrough(link, childScratch_.data());
        const double* values = message(graph_->link(link));
        for (int state = 0; state < states; ++state) {
            out[state] += std::isnan(values[state]) ? forbidden : childScratch_[state];
        }
    }
    for (const int index : graph_->layersOf(variable)) {
        const Coordinates::Layer& layer = graph_->coordinates().layers()[index];
        bestThrough(layer, childScratch_.data());
        for (int state = 0; state < states; ++state) {
            const int label = layer.labels[state];
            out[state] +=
                std::isnan(messages_[layer.labelOffset + label]) ? forbidden : childScratch_[label];
        }
    }
}

} // namespace tightrope
