#include <tightrope/experiment/run/inspector.h>

#include <tightrope/experiment/run/prepared_run.h>
#include <tightrope/learning/measuring.h>
#include <tightrope/structured/recipe.h>
#include <tightrope/structured/synthetic.h>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace tightrope {
namespace {

std::optional<double> ratio(std::int64_t part, std::int64_t whole) {
    return whole > 0 ? std::optional(static_cast<double>(part) / static_cast<double>(whole))
                     : std::nullopt;
}

const GraphSet& graphsOf(const EncodedData& part) {
    if (!part.graphs) {
        throw Error(part.data ? "this run's examples are not factor graphs"
                              : "this run has no held-out data");
    }
    return *part.graphs;
}

void nameVariables(FactorGraph& graph, const Encoding& encoding, const Dataset& data,
                   const Example& example) {
    const FactorGraph* drawn = data.recipe ? data.recipe->graph.get() : nullptr;
    for (int variable = 0; variable < graph.variableCount(); ++variable) {
        if (drawn != nullptr) {
            std::vector<std::string> states(drawn->states(variable));
            for (int state = 0; state < std::ssize(states); ++state) {
                states[state] = drawn->stateName(variable, state);
            }
            graph.setVariableName(variable, drawn->variableName(variable));
            graph.setStateNames(variable, std::move(states));
        } else if (encoding.kind == DataKind::MultiLabel) {
            graph.setVariableName(variable, encoding.labelNames[variable]);
            graph.setStateNames(variable, {"off", "on"});
        } else {
            if (!example.tokens.empty()) {
                graph.setVariableName(
                    variable, fmt::format("{} {}", variable + 1, example.tokens[variable].form));
            }
            graph.setStateNames(variable, encoding.labelNames);
        }
    }
}

void countCause(const Coordinates& shape, const ExampleFigures& figures, int variable, int truth,
                ErrorSplit& errors) {
    ++errors.variables;
    const int rounded = figures.rounded[variable];
    if (rounded == truth) {
        return;
    }
    if (truth == unseenLabel || (!figures.exact.empty() && figures.exact[variable] != truth)) {
        ++errors.model;
    } else if (figures.exact.empty()) {
        ++errors.unproven;
    } else {
        const std::span<const double> marginals = shape.ofVariable(figures.marginals, variable);
        ++(marginals[truth] >= marginals[rounded] - integralTolerance ? errors.rounding
                                                                      : errors.relaxation);
    }
}

void scoreClasses(Evaluation& evaluation) {
    for (std::size_t label = 0; label < evaluation.labels.size(); ++label) {
        LabelScore& score = evaluation.labels[label];
        score.truePositives = evaluation.confusion[label][label];
        for (std::size_t other = 0; other < evaluation.classes.size(); ++other) {
            score.falsePositives += other == label ? 0 : evaluation.confusion[other][label];
            score.falseNegatives += other == label ? 0 : evaluation.confusion[label][other];
        }
    }
}

void tally(const GraphSet& graphs, const Encoding& encoding, Evaluation& evaluation) {
    const bool multiLabel = encoding.kind == DataKind::MultiLabel;
    evaluation.classes = multiLabel ? std::vector<std::string>{"off", "on"} : encoding.labelNames;
    for (const std::string& name : encoding.labelNames) {
        evaluation.labels.push_back({name});
    }
    for (int example = 0; example < graphs.size(); ++example) {
        if (std::ranges::count(graphs.labels(example), unseenLabel) > 0) {
            evaluation.classes.emplace_back("(unseen)");
            break;
        }
    }
    const std::size_t classes = evaluation.classes.size();
    evaluation.confusion.assign(classes, std::vector<std::int64_t>(classes));
    for (int example = 0; example < graphs.size(); ++example) {
        const ExampleFigures& figures = evaluation.examples[example];
        if (figures.solved) {
            const UnseenLabels unseen = graphs.unseenLabels(example);
            evaluation.errors.variables += unseen.known;
            evaluation.errors.model += unseen.on;
        }
        for (int variable = 0; variable < std::ssize(figures.rounded); ++variable) {
            const int truth = graphs.labels(example)[variable];
            const int answer = figures.rounded[variable];
            if (truth == unknownLabel) {
                continue;
            }
            ++evaluation.confusion[truth == unseenLabel ? classes - 1 : truth][answer];
            countCause(*graphs.coordinates(example), figures, variable, truth, evaluation.errors);
            if (multiLabel) {
                LabelScore& score = evaluation.labels[variable];
                score.truePositives += answer == 1 && truth == 1 ? 1 : 0;
                score.falsePositives += answer == 1 && truth != 1 ? 1 : 0;
                score.falseNegatives += answer != 1 && truth == 1 ? 1 : 0;
            }
        }
    }
    if (!multiLabel) {
        scoreClasses(evaluation);
    }
}

} // namespace

std::optional<double> LabelScore::precision() const {
    return ratio(truePositives, truePositives + falsePositives);
}

std::optional<double> LabelScore::recall() const {
    return ratio(truePositives, truePositives + falseNegatives);
}

std::optional<double> LabelScore::f1() const {
    return ratio(2 * truePositives, 2 * truePositives + falsePositives + falseNegatives);
}

RunInspector::RunInspector(const RunRecord& record, const RunData& data)
    : run_(std::make_shared<const PreparedRun>(record, data)) {}

const EncodedData& RunInspector::part(Split split) const {
    return split == Split::Train ? run_->train : run_->test;
}

int RunInspector::exampleCount(Split split) const {
    return part(split).size();
}

const Example& RunInspector::example(Split split, int index) const {
    if (index < 0 || index >= exampleCount(split)) {
        throw Error(
            fmt::format("there is no example {} among these {}", index + 1, exampleCount(split)));
    }
    return part(split).data->examples[index];
}

bool RunInspector::hasFactorGraphs() const {
    return run_->train.graphs != nullptr;
}

ExampleModel RunInspector::model(const Checkpoint& checkpoint, Split split, int index) const {
    const Example& source = example(split, index);
    const GraphSet& graphs = graphsOf(part(split));
    Oracle oracle(graphs, Inference::Relaxed);
    ExampleModel model{
        .name = !source.name.empty()
                    ? source.name
                    : fmt::format("{} example {}", split == Split::Train ? "Training" : "Held-out",
                                  index + 1),
        .graph = toFactorGraph(oracle.load(index, weightsOf(checkpoint, graphs.dimension()))),
        .truth = graphs.hasTruth(index) ? graphs.labels(index) : Assignment(),
        .gridWidth = source.gridWidth};
    nameVariables(model.graph, run_->encoding, *part(split).data, source);
    return model;
}

Marginals RunInspector::marginals(const Checkpoint& checkpoint, Split split, int index,
                                  const RunControl& control) const {
    example(split, index);
    const GraphSet& graphs = graphsOf(part(split));
    Oracle oracle(graphs, polytopeOf(run_->spec));
    const Problem& problem = oracle.load(index, weightsOf(checkpoint, graphs.dimension()));
    const Marginals found = oracle.solve(control).marginals;
    if (found.empty()) {
        return {};
    }
    // Compiling may number the scopes differently.
    const auto compiled = compile(toFactorGraph(problem)).coordinates;
    Marginals ordered(found.begin(), found.begin() + compiled->variableEntries());
    for (int scope = 0; scope < compiled->scopeCount(); ++scope) {
        const auto table = problem.coordinates->ofScope(
            found, *problem.coordinates->findScope(compiled->scope(scope)));
        ordered.insert(ordered.end(), table.begin(), table.end());
    }
    return ordered;
}

Evaluation RunInspector::evaluate(const Checkpoint& checkpoint, Split split,
                                  const RunControl& control) const {
    const GraphSet& graphs = graphsOf(part(split));
    const Weights weights = weightsOf(checkpoint, graphs.dimension());
    Evaluation evaluation{.examples = std::vector<ExampleFigures>(graphs.size())};
    forEachWithOracle(graphs, polytopeOf(run_->spec), graphs.size(), control,
                      [&](Oracle& oracle, int index, const RunControl& nested) {
                          evaluation.examples[index] =
                              measureExample(oracle, graphs, index, weights, Depth::Full, nested);
                      });
    tally(graphs, run_->encoding, evaluation);
    return evaluation;
}

std::vector<NamedWeight> RunInspector::largestWeights(const Checkpoint& checkpoint,
                                                      int limit) const {
    const EncodedData& train = run_->train;
    const Weights weights = weightsOf(checkpoint, train.dimension());
    std::vector<int> order(weights.size());
    std::iota(order.begin(), order.end(), 0);
    const auto last = order.begin() + std::clamp(limit, 0, train.dimension());
    std::ranges::partial_sort(
        order, last, {}, [&](int index) { return std::pair(-std::abs(weights[index]), index); });
    std::vector<NamedWeight> largest;
    for (const int index : std::span(order.begin(), last)) {
        largest.push_back(
            {train.graphs ? train.graphs->weightName(index) : train.outputs->weightName(index),
             weights[index], index});
    }
    return largest;
}

} // namespace tightrope
