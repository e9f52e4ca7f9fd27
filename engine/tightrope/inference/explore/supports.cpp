#include <tightrope/inference/explore/supports.h>

#include <tightrope/model/editing/rule_words.h>
#include <tightrope/model/marginals.h>
#include <tightrope/model/wide/rule_diagrams.h>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace tightrope {
namespace {

/// A label for each of a support's variables. In a table, a label is a state.
using Way = std::vector<int>;

constexpr double mostWaysRead = 1000;
constexpr std::size_t mostWaysListed = 3;

/// Nothing if there are too many.
std::vector<Way> waysThrough(const Diagram& shape, std::span<const double> scores) {
    std::vector<double> toSink(shape.nodeCount(), 0);
    toSink.back() = 1;
    const auto through = [&](int arc) { return scores[arc] == 0 ? toSink[shape.arcs[arc].to] : 0; };
    for (int arc = shape.arcCount() - 1; arc >= 0; --arc) {
        toSink[shape.arcs[arc].from] += through(arc);
    }
    std::vector<Way> ways(toSink[0] > mostWaysRead ? 0 : static_cast<std::size_t>(toSink[0]));
    for (double rank = 0; Way & way : ways) {
        double skipped = rank++;
        for (int node = 0; node + 1 < shape.nodeCount();) {
            int arc = shape.firstArcs[node];
            while (skipped >= through(arc)) {
                skipped -= through(arc++);
            }
            way.push_back(shape.arcs[arc].label);
            node = shape.arcs[arc].to;
        }
    }
    return ways;
}

std::vector<Way> waysInTable(const FactorGraph& graph, const Support& support) {
    std::vector<Way> ways;
    for (int entry = 0; entry < std::ssize(support.scores); ++entry) {
        if (support.scores[entry] == 0) {
            Way& way = ways.emplace_back(support.variables.size());
            for (int place = static_cast<int>(way.size()) - 1, rest = entry; place >= 0; --place) {
                way[place] = rest % graph.states(support.variables[place]);
                rest /= graph.states(support.variables[place]);
            }
        }
    }
    return ways;
}

class SupportWords {
public:
    SupportWords(const FactorGraph& graph, const Support& support)
        : graph_(graph), support_(support),
          ways_(support.shape ? waysThrough(*support.shape, support.scores)
                              : waysInTable(graph, support)) {
        for (int place = 0; !ways_.empty() && place < std::ssize(support.variables); ++place) {
            const auto [low, high] =
                std::ranges::minmax(ways_, {}, [place](const Way& way) { return way[place]; });
            if (low[place] != high[place]) {
                mixed_.push_back({place, low[place], high[place]});
            }
        }
    }

    std::string words() const {
        if (support_.factors.empty()) {
            return withLabels(0, [&](int state) { return support_.scores[state] == 0; });
        }
        const std::string title = fmt::format("\"{}\"", factorTitle(graph_, support_.factors[0]));
        const std::string rest =
            mixed_.size() < support_.variables.size() ? ", and the rest stay as relaxed" : "";
        if (const std::optional<int> count = fixedCount()) {
            // "1 of these is on" reads better than "4 of these are off".
            const int others = static_cast<int>(mixed_.size()) - *count;
            const bool countsLow =
                others < *count ||
                (others == *count && labelOf(mixed_[0].place, 0) == mixed_[0].high);
            std::vector<std::string> named;
            named.reserve(mixed_.size());
            for (const auto& [place, low, high] : mixed_) {
                named.push_back(withLabel(place, countsLow ? low : high));
            }
            return fmt::format("in {}, exactly {} of {}{}", title, countsLow ? others : *count,
                               fmt::join(named, ", "), rest);
        }
        if (mixed_.empty() || ways_.size() > mostWaysListed) {
            return fmt::format("{} (on {}) is met in a way that the relaxed solution uses", title,
                               namesInBrief(graph_, support_.variables));
        }
        std::vector<std::string> listed;
        for (const Way& way : ways_) {
            std::vector<std::string> parts;
            parts.reserve(mixed_.size());
            for (const auto& [place, low, high] : mixed_) {
                parts.push_back(withLabel(place, way[place]));
            }
            listed.push_back(fmt::format("({})", fmt::join(parts, ", ")));
        }
        return fmt::format("in {}, {}{}", title, fmt::join(listed, " or "), rest);
    }

private:
    struct Mixed {
        int place;
        int low; ///< The least and greatest of its labels.
        int high;
    };

    /// The number k, if the ways are just the choices of k variables to take their higher label.
    std::optional<int> fixedCount() const {
        std::set<int> counts;
        for (const Way& way : ways_) {
            int count = 0;
            for (const auto& [place, low, high] : mixed_) {
                if (way[place] != low && way[place] != high) {
                    return std::nullopt;
                }
                count += way[place] == high ? 1 : 0;
            }
            counts.insert(count);
        }
        if (counts.size() != 1 || mixed_.empty()) {
            return std::nullopt;
        }
        double choices = 1;
        for (int chosen = 0; chosen < *counts.begin(); ++chosen) {
            choices = choices * static_cast<double>(mixed_.size() - chosen) / (chosen + 1);
        }
        return choices == static_cast<double>(ways_.size()) ? std::optional(*counts.begin())
                                                            : std::nullopt;
    }

    int labelOf(int place, int state) const {
        return support_.shape ? support_.shape->labels(place)[state] : state;
    }

    std::string withLabel(int place, int label) const {
        return withLabels(place, [&](int state) { return labelOf(place, state) == label; });
    }

    std::string withLabels(int place, const std::function<bool(int state)>& isTaken) const {
        const int variable = support_.variables[place];
        std::vector<std::string> taken;
        std::vector<std::string> others;
        for (int state = 0; state < graph_.states(variable); ++state) {
            (isTaken(state) ? taken : others).push_back(graph_.stateName(variable, state));
        }
        const bool negates = others.size() == 1 && taken.size() > 2;
        return fmt::format("{} {} {}", graph_.variableName(variable), negates ? "≠" : "=",
                           fmt::join(negates ? others : taken, " or "));
    }

    const FactorGraph& graph_;
    const Support& support_;
    std::vector<Way> ways_;
    std::vector<Mixed> mixed_;
};

} // namespace

std::vector<Support> supportsAround(std::span<const int> island, const FactorGraph& graph,
                                    const Coordinates& coordinates,
                                    std::span<const double> marginals) {
    const auto isInside = [&](int each) { return std::ranges::binary_search(island, each); };
    std::vector<Support> supports;
    const auto add = [&](Support support, std::span<const double> weights) {
        for (const double weight : weights) {
            support.scores.push_back(weight > integralTolerance ? 0 : forbidden);
            support.probability -= weight > integralTolerance ? 0 : weight;
        }
        supports.push_back(std::move(support));
    };
    for (const int variable : island) {
        add({{variable}}, coordinates.ofVariable(marginals, variable));
    }
    std::map<std::vector<int>, std::vector<int>> tablesOver;
    auto placed = coordinates.diagrams().begin();
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        std::vector scope(graph.scope(factor).begin(), graph.scope(factor).end());
        if (graph.isSwitchedOff(factor)) {
            continue;
        }
        if (!graph.isWide(factor)) {
            if (scope.size() > 1 && std::ranges::any_of(scope, isInside)) {
                std::ranges::sort(scope);
                tablesOver[scope].push_back(factor);
            }
            continue;
        }
        for (const ScoredDiagram& diagram : graph.wideFactor(factor).diagrams) {
            if (diagram.variables.size() > 1 &&
                std::ranges::any_of(placed++->variables, isInside)) {
                add({placed[-1].variables, {factor}, diagram.shape},
                    marginals.subspan(placed[-1].offset, diagram.scores.size()));
            }
        }
    }
    for (const auto& [scope, factors] : tablesOver) {
        add({scope, factors},
            jointOf(coordinates, marginals, coordinates.findScope(scope).value()));
    }
    // A diagram has no arcs for what its rule forbids, so it can leave entries out unseen.
    std::erase_if(supports, [](const Support& support) {
        return !support.shape && std::ranges::count(support.scores, forbidden) == 0;
    });
    return supports;
}

std::string supportInWords(const FactorGraph& graph, const Support& support) {
    return SupportWords(graph, support).words();
}

} // namespace tightrope
