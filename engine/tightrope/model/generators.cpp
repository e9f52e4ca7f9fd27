#include <tightrope/model/generators.h>

#include <tightrope/core/catalogue.h>
#include <tightrope/core/random.h>
#include <tightrope/model/generators/parts.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace tightrope {
namespace {

using Edge = std::array<int, 2>;
using Edges = std::vector<Edge>;

using generators::pottsTable;

void checkSize(const GeneratorOptions& options, double variables, double edges) {
    const double states = options.states;
    generators::checkSize(variables, variables + edges,
                          variables * states * 2 + edges * states * states);
}

FactorGraph withFields(const GeneratorOptions& options, int variables) {
    FactorGraph graph;
    Random random(options.seed, generators::Fields);
    std::vector<double> scores(options.states);
    for (int variable = 0; variable < variables; ++variable) {
        graph.addVariable(options.states);
        std::ranges::generate(scores,
                              [&] { return random.uniform(-options.field, options.field); });
        if (options.field > 0) {
            graph.addFactor(std::span(&variable, 1), scores);
        }
    }
    return graph;
}

GeneratedModel coupled(const GeneratorOptions& options, int variables, const Edges& edges) {
    FactorGraph graph = withFields(options, variables);
    Random random(options.seed, generators::Couplings);
    const double low = options.coupling == Coupling::Attractive ? 0 : -options.strength;
    const double high = options.coupling == Coupling::Repulsive ? 0 : options.strength;
    for (const Edge& edge : edges) {
        const double strength = random.uniform(low, high);
        graph.addFactor(edge, pottsTable(options.states, strength,
                                         options.coupling == Coupling::Potts ? 0 : -strength));
    }
    return {std::move(graph)};
}

void addAlike(FactorGraph& graph, const Edges& edges, std::span<const double> table) {
    const int first = graph.factorCount();
    for (const Edge& edge : edges) {
        graph.factorCount() == first ? graph.addFactor(edge, table)
                                     : graph.addFactorLike(edge, first);
    }
}

/// Joins each variable after the first to the earlier one that `parent` names.
template <class Parent>
Edges treeEdges(const GeneratorOptions& options, Parent parent) {
    checkSize(options, options.size, options.size);
    Edges edges;
    for (int variable = 1; variable < options.size; ++variable) {
        edges.push_back({parent(variable), variable});
    }
    return edges;
}

Edges gridEdges(const GeneratorOptions& options) {
    const int side = options.size;
    checkSize(options, 1.0 * side * side, 2.0 * side * side);
    Edges edges;
    for (int variable = 0; variable < side * side; ++variable) {
        if ((variable + 1) % side != 0) {
            edges.push_back({variable, variable + 1});
        }
        if (variable + side < side * side) {
            edges.push_back({variable, variable + side});
        }
    }
    return edges;
}

Edges randomEdges(const GeneratorOptions& options) {
    const double wanted =
        std::round(options.size * std::min(options.degree, options.size - 1.0) / 2);
    checkSize(options, options.size, wanted);
    Random random(options.seed, generators::Structure);
    std::set<Edge> edges;
    while (static_cast<double>(edges.size()) < wanted) {
        const int first = random.below(options.size);
        const int second = random.below(options.size);
        if (first != second) {
            edges.insert({std::min(first, second), std::max(first, second)});
        }
    }
    return {edges.begin(), edges.end()};
}

GeneratedModel chain(const GeneratorOptions& options) {
    return coupled(options, options.size,
                   treeEdges(options, [](int variable) { return variable - 1; }));
}

GeneratedModel tree(const GeneratorOptions& options) {
    Random random(options.seed, generators::Structure);
    return coupled(options, options.size,
                   treeEdges(options, [&](int variable) { return random.below(variable); }));
}

GeneratedModel cycle(const GeneratorOptions& options) {
    Edges edges = treeEdges(options, [](int variable) { return variable - 1; });
    if (options.size > 2) {
        edges.push_back({0, options.size - 1});
    }
    return coupled(options, options.size, edges);
}

GeneratedModel grid(const GeneratorOptions& options) {
    const Edges edges = gridEdges(options);
    GeneratedModel model = coupled(options, options.size * options.size, edges);
    model.gridWidth = options.size;
    return model;
}

GeneratedModel clique(const GeneratorOptions& options) {
    checkSize(options, options.size, 0.5 * options.size * options.size);
    Edges edges;
    for (int first = 0; first < options.size; ++first) {
        for (int second = first + 1; second < options.size; ++second) {
            edges.push_back({first, second});
        }
    }
    return coupled(options, options.size, edges);
}

GeneratedModel randomGraph(const GeneratorOptions& options) {
    return coupled(options, options.size, randomEdges(options));
}

GeneratedModel colouring(const GeneratorOptions& options) {
    const Edges edges = randomEdges(options);
    FactorGraph graph = withFields(options, options.size);
    addAlike(graph, edges, pottsTable(options.states, forbidden, 0));
    return {std::move(graph)};
}

struct GeneratorEntry : ModelGenerator {
    GeneratedModel (*generate)(const GeneratorOptions&);
};

std::span<const GeneratorEntry> generatorEntries() {
    static const std::vector<std::string_view> usual{"coupling", "strength", "field"};
    static const std::vector<GeneratorEntry> entries{
        {{"chain", "variables in a row", usual}, chain},
        {{"tree", "a random tree", usual}, tree},
        {{"cycle", "variables in a ring", usual}, cycle},
        {{"grid", "a square grid", usual}, grid},
        {{"clique", "every pair joined", usual}, clique},
        {{"random", "pairs joined at random", {"coupling", "strength", "field", "degree"}},
         randomGraph},
        {{"denoising", "a noisy image to clean", {"strength", "noise"}}, generators::denoising},
        {{"colouring", "a random graph whose neighbours must differ", {"field", "degree"}},
         colouring},
        {{"stereo", "depth from a pair of pictures", {"strength", "noise"}, 32, 6},
         generators::stereo},
        {{"sudoku", "a puzzle with one solution", {}, 0, 0}, generators::sudoku},
        {{"timetable", "a period for each lesson, without clashes", {}, 20, 5},
         generators::timetable},
        {{"knapsack", "what to pack, within a weight and a volume", {}, 12, 0},
         generators::knapsack},
    };
    return entries;
}

} // namespace

std::span<const ModelGenerator> modelGenerators() {
    static const std::vector<ModelGenerator> generators(generatorEntries().begin(),
                                                        generatorEntries().end());
    return generators;
}

GeneratedModel generateModel(std::string_view kind, const GeneratorOptions& options) {
    const GeneratorEntry& generator = entryNamed(generatorEntries(), kind, "kind of model");
    generators::checkOptions(options);
    return generator.generate(options);
}

} // namespace tightrope
