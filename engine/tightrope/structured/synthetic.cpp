#include <tightrope/structured/synthetic.h>

#include <tightrope/core/catalogue.h>
#include <tightrope/core/limits.h>
#include <tightrope/core/parallel.h>
#include <tightrope/inference/exact/exact_solver.h>
#include <tightrope/structured/outputs/families.h>
#include <tightrope/structured/outputs/pair_scores.h>
#include <tightrope/structured/outputs/proposals.h>
#include <tightrope/structured/recipe.h>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace tightrope {
namespace {

/// A dataset without examples, and how to draw one.
struct Sampler {
    Dataset blank;
    std::function<Example(Random&)> draw;
    double numbersEach = 0; ///< Roughly how many an example stores.
};

struct Request {
    std::vector<int> sizes;
    const SyntheticOptions& options;
    const RunControl& control;

    int size(std::size_t position, int otherwise) const {
        return position < sizes.size() ? sizes[position] : otherwise;
    }
    int size(std::size_t position, int otherwise, const char* what, int least, int most) const {
        const int value = size(position, otherwise);
        if (value < least || value > most) {
            throw Error(fmt::format("{} must be from {} to {}, not {}", what, least, most, value));
        }
        return value;
    }
    /// For what all examples share.
    Random sharedRandom() const { return Random(options.seed, 0, 0x5eed); }
};

double clipped(double value) {
    return std::clamp(value, -1.0, 1.0);
}

void addDenseRow(FeatureRows& rows, const std::vector<double>& values) {
    std::vector<Feature> row;
    row.reserve(values.size());
    for (const double value : values) {
        row.push_back({static_cast<int>(row.size()), value});
    }
    rows.addRow(row);
}

std::vector<std::string> numberedNames(std::string_view stem, int count) {
    std::vector<std::string> names;
    names.reserve(count);
    for (int index = 0; index < count; ++index) {
        names.push_back(fmt::format("{}{}", stem, index));
    }
    return names;
}

Sampler plantedClique(const Request& /*request*/) {
    const auto draw = [](Random& random) {
        constexpr int nodes = 8;
        Example example;
        for (int node = 0; node < nodes; ++node) {
            example.labels.push_back(random.below(2));
            addDenseRow(example.nodes,
                        {clipped(example.labels[node] - 0.5 + 0.4 * random.normal())});
        }
        for (int from = 0; from < nodes; ++from) {
            for (int to = from + 1; to < nodes; ++to) {
                const double agreement = example.labels[from] == example.labels[to] ? 1 : -1;
                example.edges.push_back({from, to});
                addDenseRow(example.edgeFeatures, {clipped(0.3 * agreement + 0.5 * random.normal()),
                                                   2.0 * random.below(2) - 1});
            }
        }
        return example;
    };
    return {{.kind = DataKind::Graphs,
             .features = {1, {"observation"}},
             .edgeFeatures = {2, {"coupling", "nuisance"}},
             .labelNames = {"-1", "+1"},
             .recipe = std::make_shared<Recipe>(
                 Recipe{.featureBound = std::sqrt(3.0), .tiesWeights = true})},
            draw,
            128};
}

/// A disc and a box, which may overlap, on a background.
Assignment drawShapes(int side, Random& random) {
    Assignment labels(side * side, 0);
    for (const int shape : {1, 2}) {
        const double x = random.uniform(0.15, 0.85) * side;
        const double y = random.uniform(0.15, 0.85) * side;
        const double radius = random.uniform(0.18, 0.3) * side;
        for (int pixel = 0; pixel < side * side; ++pixel) {
            const std::div_t place = std::div(pixel, side);
            const double dx = std::abs(place.rem + 0.5 - x);
            const double dy = std::abs(place.quot + 0.5 - y);
            if ((shape == 1 ? std::hypot(dx, dy) : std::max(dx, dy)) < radius) {
                labels[pixel] = shape;
            }
        }
    }
    return labels;
}

Sampler segmentation(const Request& request) {
    const int side = request.size(0, 10, "the side of an image", 2, 1000);
    const auto draw = [side](Random& random) {
        constexpr std::array<std::array<double, 3>, 3> palette{
            {{0.35, 0.38, 0.4}, {0.8, 0.55, 0.25}, {0.3, 0.6, 0.85}}};
        Example example{.labels = drawShapes(side, random), .gridWidth = side};
        std::vector<std::vector<double>> colours;
        for (const int label : example.labels) {
            std::vector<double>& colour = colours.emplace_back();
            for (const double mean : palette[label]) {
                colour.push_back(std::clamp(mean + 0.2 * random.normal(), 0.0, 1.0));
            }
            addDenseRow(example.nodes, colour);
        }
        const auto join = [&](int from, int to) {
            const auto step = [&](int channel) {
                return colours[from][channel] - colours[to][channel];
            };
            example.edges.push_back({from, to});
            addDenseRow(example.edgeFeatures,
                        {std::hypot(step(0), step(1), step(2)) / std::sqrt(3.0)});
        };
        for (int pixel = 0; pixel < side * side; ++pixel) {
            if (pixel % side + 1 < side) {
                join(pixel, pixel + 1);
            }
            if (pixel + side < side * side) {
                join(pixel, pixel + side);
            }
        }
        return example;
    };
    // With its bias, a pixel's row has length at most 2, and an edge's at most sqrt 2.
    const double bound = std::hypot(2.0 * side * side, std::sqrt(2.0) * 2 * side * (side - 1));
    return {{.kind = DataKind::Graphs,
             .features = {3, {"red", "green", "blue"}},
             .edgeFeatures = {1, {"contrast"}},
             .labelNames = {"background", "disc", "box"},
             .recipe = std::make_shared<Recipe>(Recipe{.featureBound = bound})},
            draw,
            10.0 * side * side};
}

/// Features and labels are noisy views of a few hidden causes, which makes the labels correlated.
Sampler multiLabel(const Request& request) {
    const int labels = request.size(0, 8, "the number of labels", 1, 5000);
    const int features = request.size(1, 20, "the number of features", 1, 100'000);
    constexpr int causes = 5;
    Random shared = request.sharedRandom();
    std::vector<double> loadings((labels + features) * causes);
    std::ranges::generate(loadings, [&] { return shared.normal() / std::sqrt(causes); });
    const auto draw = [=](Random& random) {
        std::array<double, causes> hidden{};
        std::ranges::generate(hidden, [&] { return random.normal(); });
        const auto view = [&](int row, double noise) {
            double sum = noise * random.normal();
            for (int cause = 0; cause < causes; ++cause) {
                sum += loadings[row * causes + cause] * hidden[cause];
            }
            return sum;
        };
        Example example;
        for (int label = 0; label < labels; ++label) {
            example.labels.push_back(view(label, 0.2) > 0.6 ? 1 : 0);
        }
        std::vector<double> row(features);
        for (int feature = 0; feature < features; ++feature) {
            row[feature] = clipped(0.4 * view(labels + feature, 1));
        }
        addDenseRow(example.nodes, row);
        return example;
    };
    const double bound = std::sqrt(labels * (features + 1.0) + labels * (labels - 1.0) / 2);
    return {{.features = {features, numberedNames("x", features)},
             .labelNames = numberedNames("y", labels),
             .recipe = std::make_shared<Recipe>(Recipe{.featureBound = bound})},
            draw,
            labels + 2.0 * features};
}

/// One sweep of Gibbs sampling, by the Gumbel trick.
void resample(const Problem& problem, Assignment& labels, Random& random) {
    const Coordinates& shape = *problem.coordinates;
    for (int variable = 0; variable < shape.variableCount(); ++variable) {
        int chosen = labels[variable];
        double highest = forbidden;
        for (int state = 0; state < shape.states(variable); ++state) {
            labels[variable] = state;
            double score = problem.scores[shape.variableOffset(variable) + state] -
                           std::log(-std::log(std::max(random.uniform(), 1e-300)));
            for (const int scope : shape.scopesOf(variable)) {
                score += problem.scores[shape.entry(scope, labels)];
            }
            if (score > highest) {
                highest = score;
                chosen = state;
            }
        }
        labels[variable] = chosen;
    }
}

Assignment assignmentNumber(const Coordinates& shape, std::int64_t number) {
    Assignment labels;
    for (const int states : shape.stateCounts()) {
        labels.push_back(static_cast<int>(number % states));
        number /= states;
    }
    return labels;
}

/// Draws with chance proportional to exp(score): exactly if the assignments can be listed, and
/// otherwise by a chain of its own from a good assignment.
std::function<Assignment(Random&)> labellingSampler(const Problem& problem,
                                                    const RunControl& control) {
    const ExactResult best = solveExact(problem, {.workLimit = 2e8}, control);
    if (!best.hasAssignment()) {
        throw Error(best.status == Status::Infeasible
                        ? "the graph allows no assignment, so there is nothing to train on"
                        : "no allowed assignment of the graph was found to sample from");
    }
    double count = 1;
    for (const int states : problem.coordinates->stateCounts()) {
        count *= states;
    }
    constexpr double mostListed = 1 << 16;
    constexpr int gibbsSweeps = 30;
    if (count > mostListed) {
        return [problem, start = best.assignment](Random& random) {
            Assignment labels = start;
            for (int sweep = 0; sweep < gibbsSweeps; ++sweep) {
                resample(problem, labels, random);
            }
            return labels;
        };
    }
    std::vector<double> cumulative;
    for (double sum = 0; std::ssize(cumulative) < static_cast<int>(count);
         cumulative.push_back(sum)) {
        const Assignment labels = assignmentNumber(*problem.coordinates, std::ssize(cumulative));
        sum += std::exp(problem.score(labels) - best.value);
    }
    return [shape = problem.coordinates, cumulative](Random& random) {
        const double draw = (1 - random.uniform()) * cumulative.back();
        return assignmentNumber(*shape,
                                std::ranges::lower_bound(cumulative, draw) - cumulative.begin());
    };
}

Sampler drawnGraph(const Request& request) {
    const std::shared_ptr<const FactorGraph>& graph = request.options.graph;
    if (!graph || graph->variableCount() == 0) {
        throw Error("synthetic:drawn-graph needs a graph with at least one variable");
    }
    for (int factor = 0; factor < graph->factorCount(); ++factor) {
        if (graph->isWide(factor) || graph->isSwitchedOff(factor)) {
            throw Error(fmt::format(
                "synthetic:drawn-graph learns a weight for each table, but {} is {}",
                graph->factorName(factor), graph->isWide(factor) ? "a wide rule" : "switched off"));
        }
    }
    const Problem problem = compile(*graph, Sharing::Never);
    const auto draw = [graph, sample = labellingSampler(problem, request.control)](Random& random) {
        Example example{.labels = sample(random)};
        for (int variable = 0; variable < graph->variableCount(); ++variable) {
            std::vector<double> observed(graph->states(variable));
            for (int state = 0; state < std::ssize(observed); ++state) {
                const double signal = state == example.labels[variable] ? 0.5 : -0.5;
                observed[state] = clipped(signal + 0.4 * random.normal());
            }
            addDenseRow(example.nodes, observed);
        }
        return example;
    };
    const int states = graph->maxStates();
    return {{.kind = DataKind::Graphs,
             .features = {states, numberedNames("evidence for state ", states)},
             .labelNames = numberedNames("", states),
             .recipe = std::make_shared<Recipe>(Recipe{.tiesWeights = true, .graph = graph})},
            draw,
            3.0 * problem.coordinates->variableEntries()};
}

Sampler labelledOutputs(const Request& request, Recipe recipe) {
    const std::shared_ptr<const Family> family = recipe.family;
    Random shared = request.sharedRandom();
    recipe.trueWeights.resize(PairParts(family->elementCount()).dimension());
    std::ranges::generate(recipe.trueWeights, [&] { return shared.uniform(); });
    recipe.listedOutputs = keepOutputsListed(recipe.shape);
    const Dataset blank{.kind = DataKind::Outputs,
                        .features = {1, {"key"}},
                        .recipe = std::make_shared<Recipe>(std::move(recipe))};
    // Where the outputs are too many to list, the truth is the best of 32 proposals. One proposal
    // takes long in a space of over 400 elements, so those use fewer, and never under 2.
    const int climbs = std::clamp(32 * 400 / family->elementCount(), 2, 32);
    const auto draw = [blank, climbs, &control = request.control](Random& random) {
        Dataset single = blank;
        addDenseRow(single.examples.emplace_back().nodes,
                    {static_cast<double>(random.bits() >> 12)});
        const auto set = makePairSet(single);
        const auto space = set->space(0, blank.recipe->trueWeights, 1);
        single.examples[0].labels =
            set->whyNoDecoder()
                ? bestProposal(*space, drawProposals(*space, climbs, random, control))
                : space->best({});
        return std::move(single.examples[0]);
    };
    return {blank, draw, 16.0 + family->outputSize()};
}

Sampler trees(const Request& request) {
    const int nodes = request.size(0, 6);
    return labelledOutputs(request,
                           {.family = spanningTrees(nodes), .shape = {OutputKind::Tree, nodes, 1}});
}

Sampler dags(const Request& request) {
    constexpr OutputShape published{OutputKind::Dag, 5, 2};
    const OutputShape shape{OutputKind::Dag, request.size(0, published.nodes),
                            request.size(1, published.limit)};
    // Honorio and Jaakkola's table is matched by a beta of 0.85, where their formula gives 5/6.
    return labelledOutputs(request,
                           {.family = fullDags(shape.nodes, shape.limit),
                            .shape = shape,
                            .fittedBeta = shape == published ? std::optional(0.85) : std::nullopt});
}

Sampler sets(const Request& request) {
    const OutputShape shape{OutputKind::Set, request.size(0, 15), request.size(1, 4)};
    return labelledOutputs(request,
                           {.family = fixedSizeSets(shape.nodes, shape.limit), .shape = shape});
}

constexpr std::array<std::pair<SyntheticKind, Sampler (*)(const Request&)>, 7> generators{{
    {{"planted-clique", "Eight spins, all joined, with three weights: bounds that say something",
      1000, ""},
     plantedClique},
    {{"segmentation", "Noisy colour images of a disc and a box, a label for each pixel", 60,
      "SIDE"},
     segmentation},
    {{"multi-label", "Correlated labels with dense features", 500, "LABELS:FEATURES"}, multiLabel},
    {{"drawn-graph", "Labellings sampled from a model of yours, with noisy observations", 1000, ""},
     drawnGraph},
    {{"trees", "Directed spanning trees, scored by their pairs of arcs", 100, "NODES"}, trees},
    {{"dags", "DAGs with a limit on parents, scored by their pairs of arcs", 100, "NODES:PARENTS"},
     dags},
    {{"sets", "Sets of a fixed size, scored by their pairs of items", 100, "ITEMS:SIZE"}, sets},
}};

std::vector<int> parseSizes(std::string_view name, const SyntheticKind& kind) {
    std::vector<int> sizes;
    const auto most = kind.sizes.empty() ? 0 : std::ranges::count(kind.sizes, ':') + 1;
    const char* end = name.data() + name.size();
    for (const char* next = name.data() + kind.name.size(); next < end;) {
        const auto [after, fault] = std::from_chars(next + 1, end, sizes.emplace_back());
        if (*next != ':' || fault != std::errc() || std::ssize(sizes) > most) {
            throw Error(fmt::format("'synthetic:{}' should read 'synthetic:{}{}{}'", name,
                                    kind.name, most > 0 ? ":" : "", kind.sizes));
        }
        next = after;
    }
    return sizes;
}

} // namespace

std::span<const SyntheticKind> syntheticKinds() {
    static const auto kinds = [] {
        std::array<SyntheticKind, generators.size()> list{};
        std::ranges::transform(generators, list.begin(),
                               [](const auto& entry) { return entry.first; });
        return list;
    }();
    return kinds;
}

RunData generateData(std::string_view name, const SyntheticOptions& options,
                     const RunControl& control) {
    const auto kinds = syntheticKinds();
    const SyntheticKind* kind =
        &entryNamed(kinds, name.substr(0, name.find(':')), "synthetic dataset");
    const Sampler sampler =
        generators[kind - kinds.data()].second({parseSizes(name, *kind), options, control});
    const int count = options.examples.value_or(kind->defaultExamples);
    const double most = std::floor(limits::tableEntries / (2 * sampler.numbersEach + 100));
    if (count < 1 || count > most) {
        throw Error(
            fmt::format("synthetic:{} can have from 1 to {} examples, not {}", name, most, count));
    }
    const auto generate = [&](std::uint64_t stream, std::string_view stage) {
        auto dataset = std::make_shared<Dataset>(sampler.blank);
        dataset->name = fmt::format("synthetic:{}", name);
        dataset->examples.resize(count);
        parallelFor(count, control.threadCount(), [&](int index, int worker) {
            Random random(options.seed, index, stream + (options.sample << 16));
            dataset->examples[index] = sampler.draw(random);
            if (control.shouldStop()) {
                throw Error("stopped before the data had been generated", Error::Kind::Failure);
            }
            if (worker == 0) {
                control.report({.stage = stage, .share = static_cast<double>(index) / count});
            }
        });
        return dataset;
    };
    return {generate(0xda7a, "generating examples"), generate(0x7e57, "generating test examples")};
}

bool generatesOutputs(std::string_view name) {
    return std::ranges::any_of(generators, [&](const auto& generator) {
        const auto& [kind, sampler] = generator;
        return kind.name == name.substr(0, name.find(':')) &&
               (sampler == trees || sampler == dags || sampler == sets);
    });
}

} // namespace tightrope
