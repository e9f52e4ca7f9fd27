#include <tightrope/inference/explore/clashing_supports.h>

#include <tightrope/inference/exact/exact_solver.h>
#include <tightrope/inference/explore/drop_spare.h>
#include <tightrope/inference/explore/supports.h>
#include <tightrope/model/editing/rule_words.h>

#include <fmt/format.h>

#include <algorithm>

namespace tightrope {
namespace {

using SupportList = std::vector<const Support*>;

std::vector<int> unionOver(const SupportList& supports, std::vector<int> Support::* member) {
    std::set<int> all;
    for (const Support* support : supports) {
        all.insert((support->*member).begin(), (support->*member).end());
    }
    return {all.begin(), all.end()};
}

/// It allows the assignments of the supports' variables that keep to them all.
Problem problemOfSupports(const FactorGraph& graph, const SupportList& supports) {
    const std::vector<int> variables = unionOver(supports, &Support::variables);
    const auto renumbered = [&](std::vector<int> some) {
        for (int& each : some) {
            each = static_cast<int>(std::ranges::lower_bound(variables, each) - variables.begin());
        }
        return some;
    };
    std::vector<int> scopes;
    std::vector starts{0};
    std::vector<Coordinates::PlacedDiagram> diagrams;
    for (const Support* support : supports) {
        if (support->shape) {
            diagrams.push_back({support->shape, renumbered(support->variables)});
        } else if (support->variables.size() > 1) {
            std::ranges::copy(renumbered(support->variables), std::back_inserter(scopes));
            starts.push_back(static_cast<int>(scopes.size()));
        }
    }
    const auto coordinates = std::make_shared<const Coordinates>(
        graph.stateCountsOf(variables), std::move(scopes), std::move(starts),
        std::span<const int>(), std::move(diagrams));
    std::vector<double> scores(coordinates->size(), 0);
    for (int scope = 0, diagram = 0; const Support* support : supports) {
        const int offset = support->shape ? coordinates->diagrams()[diagram++].offset
                           : support->variables.size() > 1
                               ? coordinates->scopeOffset(scope++)
                               : coordinates->variableOffset(renumbered(support->variables)[0]);
        std::ranges::copy(support->scores, scores.begin() + offset);
    }
    return {coordinates, std::move(scores)};
}

MixedRule clashInWords(const FactorGraph& graph, const SupportList& supports,
                       std::span<const int> island) {
    MixedRule clash{.factors = unionOver(supports, &Support::factors)};
    std::ranges::set_intersection(unionOver(supports, &Support::variables), island,
                                  std::back_inserter(clash.variables));
    double total = 0;
    for (const Support* support : supports) {
        clash.law.events.push_back({supportInWords(graph, *support), support->probability});
        total += support->probability;
    }
    clash.sentence = fmt::format("Each factor on {} mixes its own assignments, and no one "
                                 "assignment fits all their mixtures.",
                                 namesInBrief(graph, clash.variables));
    clash.law.law = fmt::format("No assignment makes all {} of these true, so their probabilities "
                                "must add up to {} or less:",
                                supports.size(), supports.size() - 1);
    clash.law.breach = fmt::format("In the relaxed solution they add up to {:.4g}.", total);
    return clash;
}

} // namespace

std::optional<MixedRule> findClashingSupports(std::span<const int> island, const FactorGraph& graph,
                                              const Coordinates& coordinates,
                                              std::span<const double> marginals,
                                              const RunControl& control) {
    const std::vector<Support> supports = supportsAround(island, graph, coordinates, marginals);
    const auto clash = [&](const SupportList& some) {
        constexpr double workLimit = 1e8;
        return !some.empty() &&
               solveExact(problemOfSupports(graph, some), {.workLimit = workLimit}, control)
                       .status == Status::Infeasible;
    };
    SupportList kept(supports.size());
    std::ranges::transform(supports, kept.begin(), [](const Support& each) { return &each; });
    if (!clash(kept)) {
        return std::nullopt;
    }
    // Those that take longest to read are the first to go.
    std::ranges::stable_sort(kept, {}, [&](const Support* support) {
        return std::ranges::count_if(support->variables, [&](int variable) {
            return std::ranges::binary_search(island, variable);
        });
    });
    dropSpare(kept, control, clash);
    double missing = 0;
    for (const Support* support : kept) {
        missing += 1 - support->probability;
    }
    // A solver's stray weights could add up to more than the law has to spare.
    return missing < 0.5 ? std::optional(clashInWords(graph, kept, island)) : std::nullopt;
}

} // namespace tightrope
