#include <tightrope/inference/dual/pricing.h>

#include <algorithm>
#include <utility>

namespace tightrope {
namespace {

/// Slack is drawn from variables up to this many steps away.
constexpr int widestRepair = 8;
constexpr int outside = std::numeric_limits<int>::max();

} // namespace

Pricing::Pricing(DualPoint& dual, const LpWorkspace& workspace, double unit)
    : dual_(dual), graph_(dual.graph()), workspace_(workspace), unit_(unit),
      levels_(graph_.regionCount()), diagramLevels_(graph_.coordinates().diagrams().size()),
      depths_(graph_.variableCount(), outside), scratch_(graph_.largestSize()) {}

double Pricing::bestActive(int region) const {
    double most = forbidden;
    workspace_.forEachActive(
        region, [&](int entry) { most = maxplus::larger(dual_.score(region, entry), most); });
    return most;
}

double Pricing::total() const {
    PreciseSum total(dual_.problem().constant);
    for (const std::vector<double>* levels : {&levels_, &diagramLevels_}) {
        for (const double level : *levels) {
            total += level;
        }
    }
    return total.rounded();
}

double Pricing::levelDiagram(int diagram) {
    diagramLevels_[diagram] = workspace_.bestActiveFromNodes(dual_, diagram)[0];
    return diagramLevels_[diagram];
}

std::vector<std::pair<int, int>> Pricing::price(std::span<const int> regions) {
    std::vector<int> children;
    std::vector<char> listed(graph_.regionCount(), 0);
    const auto list = [&](int region) {
        if (std::exchange(listed[region], 1) == 0) {
            children.push_back(region);
        }
    };
    for (const int region : regions) {
        if (exceeds(dual_.best(region), levels_[region])) {
            list(region);
        }
    }
    for (int diagram = 0; diagram < std::ssize(diagramLevels_); ++diagram) {
        if (exceeds(dual_.bestFromNodes(diagram)[0], diagramLevels_[diagram])) {
            std::ranges::for_each(graph_.coordinates().diagrams()[diagram].variables, list);
        }
    }
    for (std::size_t next = 0; next < children.size();) { // The list grows meanwhile.
        for (const int link : graph_.childLinks(children[next++])) {
            list(graph_.link(link).child);
        }
    }
    std::erase_if(children, [&](int region) {
        return region >= graph_.variableCount() && graph_.parentLinks(region).empty();
    });
    // Excess sinks from large regions to the variables, which then draw on ever more neighbours.
    std::ranges::sort(children, std::greater(), [&](int region) {
        return std::pair(graph_.variables(region).size(), region);
    });
    std::erase_if(children, [&](int region) { return !absorbExcess(region); });
    for (int radius = 1; radius <= widestRepair && !children.empty(); radius *= 2) {
        drawSlackTowards(children, radius);
        std::erase_if(children, [&](int variable) { return !absorbExcess(variable); });
    }
    std::vector<std::pair<int, int>> improving;
    for (const int variable : children) {
        for (int state = 0; state < graph_.size(variable); ++state) {
            if (!workspace_.isActive(variable, state) &&
                exceeds(dual_.score(variable, state), levels_[variable])) {
                improving.emplace_back(variable, state);
            }
        }
    }
    return improving;
}

/// Passes the slack of inactive states inwards, from `radius` steps away, to these variables.
void Pricing::drawSlackTowards(std::span<const int> variables, int radius) {
    std::vector<int> ball(variables.begin(), variables.end());
    for (const int variable : ball) {
        depths_[variable] = 0;
    }
    for (std::size_t next = 0; next < ball.size() && depths_[ball[next]] < radius; ++next) {
        for (const int region : graph_.regionsOf(ball[next])) {
            for (const int other : graph_.variables(region)) {
                if (depths_[other] == outside) {
                    depths_[other] = depths_[ball[next]] + 1;
                    ball.push_back(other);
                }
            }
        }
    }
    if (!diagramLevels_.empty()) { // A diagram is quick only if its layers come in order.
        std::ranges::sort(ball, {},
                          [&](int variable) { return std::pair(depths_[variable], variable); });
    }
    std::for_each(ball.rbegin(), ball.rend(), [&](int variable) { absorbExcess(variable); });
    for (const int variable : ball) {
        depths_[variable] = outside;
    }
}

/// At each inactive entry, gathers what the parents have above or below their levels. Slack is
/// shared out again, and excess stays here. True if a variable is left with some.
bool Pricing::absorbExcess(int region) {
    const int size = graph_.size(region);
    std::vector<char>& active = activeEntries_;
    active.assign(size, 0);
    workspace_.forEachActive(region, [&](int entry) { active[entry] = 1; });
    for (const int index : graph_.parentLinks(region)) {
        const auto& link = graph_.link(index);
        double* message = dual_.message(link);
        dual_.bestThrough(index, scratch_.data());
        for (int entry = 0; entry < size; ++entry) {
            if (active[entry] == 0) {
                message[entry] = maxplus::isAlive(scratch_[entry] + message[entry])
                                     ? levels_[link.parent] - scratch_[entry]
                                     : DualPoint::dead;
            }
        }
    }
    absorbFromDiagrams(region);
    dual_.table(region, scratch_.data());
    takers_.clear();
    for (const int link : region < graph_.variableCount() && depths_[region] != outside
                              ? graph_.parentLinks(region)
                              : std::span<const int>()) {
        if (std::ranges::any_of(graph_.variables(graph_.link(link).parent),
                                [&](int other) { return depths_[other] < depths_[region]; })) {
            takers_.push_back(link);
        }
    }
    const std::span<const int> takers = takers_.empty() ? graph_.parentLinks(region) : takers_;
    const auto holders = static_cast<double>(takers.size() + (takers_.empty() ? 1 : 0));
    bool hasExcess = false;
    for (int entry = 0; entry < size; ++entry) {
        if (active[entry] != 0) {
            scratch_[entry] = 0;
            continue;
        }
        const double score = scratch_[entry];
        hasExcess = hasExcess || exceeds(score, levels_[region]);
        const double slack = maxplus::isAlive(score) ? std::min(0.0, score - levels_[region]) /
                                                           (holders + layersTaking_[entry])
                                                     : DualPoint::dead;
        for (const int link : takers) {
            dual_.message(graph_.link(link))[entry] += slack;
        }
        scratch_[entry] = slack;
    }
    giveSlackToDiagrams(region);
    return hasExcess && region < graph_.variableCount();
}

/// The message of an active label is the linear program's, and stays.
void Pricing::absorbFromDiagrams(int variable) {
    layersTaking_.assign(graph_.size(variable), 0);
    for (const int index : graph_.layersOf(variable)) {
        const Coordinates::Layer& layer = graph_.coordinates().layers()[index];
        if (workspace_.activeLabelCount(layer) == layer.labelCount) {
            continue;
        }
        dual_.bestThrough(layer, scratch_.data());
        double* message = dual_.message(layer);
        for (int label = 0; label < layer.labelCount; ++label) {
            if (!workspace_.isActive(layer, label)) {
                message[label] = maxplus::isAlive(scratch_[label] + message[label])
                                     ? diagramLevels_[layer.diagram] - scratch_[label]
                                     : DualPoint::dead;
            }
        }
        for (int state = 0; state < graph_.size(variable); ++state) {
            layersTaking_[state] += workspace_.isActive(layer, layer.labels[state]) ? 0 : 1;
        }
    }
}

/// `scratch_` holds each state's share of slack, and a label takes the least of its states' shares.
void Pricing::giveSlackToDiagrams(int variable) {
    for (const int index : graph_.layersOf(variable)) {
        const Coordinates::Layer& layer = graph_.coordinates().layers()[index];
        labelSlack_.assign(layer.labelCount, forbidden);
        for (int state = 0; state < graph_.size(variable); ++state) {
            double& slack = labelSlack_[layer.labels[state]];
            slack = maxplus::larger(scratch_[state], slack);
        }
        for (int label = 0; label < layer.labelCount; ++label) {
            if (labelSlack_[label] != 0) {
                dual_.message(layer)[label] +=
                    labelSlack_[label] == forbidden ? DualPoint::dead : labelSlack_[label];
            }
        }
    }
}

} // namespace tightrope
