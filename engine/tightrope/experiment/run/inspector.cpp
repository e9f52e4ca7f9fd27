#include <tightrope/experiment/run/inspector.h>

#include <tightrope/experiment/run/prepared_run.h>
#include <tightrope/learning/measuring.h>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace tightrope {
namespace {

std::optional<double> ratio(std::int64_t part, std::int64_t whole) {
    return whole > 0 ? std::optional(static_cast<double>(part) / static_cast<double>(whole))
                     : std::nullopt;
}

void nameVariables(FactorGraph& graph, const LabelScheme& scheme, const Example& example) {
    for (int index = 0; index < graph.variableCount(); ++index) {
        const LabelScheme::Variable& variable = scheme.variable(index);
        if (!example.tokens.empty()) {
            graph.setVariableName(index,
                                  fmt::format("{} {}", index + 1, example.tokens[index].form));
        } else if (!variable.name.empty()) {
            graph.setVariableName(index, variable.name);
        }
        std::vector<std::string> states;
        std::ranges::transform(variable.states, std::back_inserter(states),
                               &LabelScheme::State::name);
        graph.setStateNames(index, std::move(states));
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

void scoreLabels(int truth, int answer, std::vector<LabelScore>& labels) {
    if (answer >= 0) {
        ++(answer == truth ? labels[answer].truePositives : labels[answer].falsePositives);
    }
    if (truth >= 0 && answer != truth) {
        ++labels[truth].falseNegatives;
    }
}

void tally(const GraphSet& graphs, const LabelScheme& scheme, Evaluation& evaluation) {
    evaluation.classes = scheme.classes;
    for (const std::string& name : scheme.labels) {
        evaluation.labels.push_back({name});
    }
    for (int example = 0; example < graphs.size(); ++example) {
        if (std::ranges::count(graphs.labels(example), unseenLabel) > 0) {
            evaluation.classes.emplace_back("(unseen)");
            break;
        }
    }
    const std::size_t classes = evaluation.classes.size();
    const LabelScheme::State unseenState{.classIndex = static_cast<int>(classes) - 1};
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
            if (truth == unknownLabel) {
                continue;
            }
            const std::vector<LabelScheme::State>& states = scheme.variable(variable).states;
            const LabelScheme::State& given = states[figures.rounded[variable]];
            const LabelScheme::State& right = truth == unseenLabel ? unseenState : states[truth];
            ++evaluation.confusion[right.classIndex][given.classIndex];
            scoreLabels(right.label, given.label, evaluation.labels);
            countCause(*graphs.coordinates(example), figures, variable, truth, evaluation.errors);
        }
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

int RunInspector::exampleCount(Split split) const {
    return run_->size(split);
}

const Example& RunInspector::example(Split split, int index) const {
    if (index < 0 || index >= exampleCount(split)) {
        throw Error(
            fmt::format("there is no example {} among these {}", index + 1, exampleCount(split)));
    }
    return run_->part(split).data->examples[index];
}

bool RunInspector::hasFactorGraphs() const {
    return run_->task.traits.hasRelaxation;
}

ExampleModel RunInspector::model(const Checkpoint& checkpoint, Split split, int index) const {
    const Example& source = example(split, index);
    const GraphSet& graphs = run_->part(split).graphs();
    Oracle oracle(graphs, Inference::Relaxed);
    ExampleModel model{
        .name = !source.name.empty()
                    ? source.name
                    : fmt::format("{} example {}", split == Split::Train ? "Training" : "Held-out",
                                  index + 1),
        .graph = toFactorGraph(oracle.load(index, weightsOf(checkpoint, graphs.dimension()))),
        .truth = graphs.hasTruth(index) ? graphs.labels(index) : Assignment(),
        .gridWidth = source.gridWidth,
        .isSequence = run_->train.data->traits().isSequence()};
    nameVariables(model.graph, run_->labelScheme(), source);
    return model;
}

Marginals RunInspector::marginals(const Checkpoint& checkpoint, Split split, int index,
                                  const RunControl& control) const {
    example(split, index);
    const GraphSet& graphs = run_->part(split).graphs();
    Oracle oracle(graphs, run_->settings.polytope());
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
    const GraphSet& graphs = run_->part(split).graphs();
    const Weights weights = weightsOf(checkpoint, graphs.dimension());
    Evaluation evaluation{.examples = std::vector<ExampleFigures>(graphs.size())};
    forEachWithOracle(graphs, run_->settings.polytope(), graphs.size(), control,
                      [&](Oracle& oracle, int index, const RunControl& nested) {
                          evaluation.examples[index] =
                              measureExample(oracle, graphs, index, weights, Depth::Full, nested);
                      });
    tally(graphs, run_->labelScheme(), evaluation);
    return evaluation;
}

std::vector<NamedWeight> RunInspector::largestWeights(const Checkpoint& checkpoint,
                                                      int limit) const {
    const Weights weights = weightsOf(checkpoint, run_->dimension());
    std::vector<int> order(weights.size());
    std::iota(order.begin(), order.end(), 0);
    const auto last = order.begin() + std::clamp(limit, 0, run_->dimension());
    std::ranges::partial_sort(
        order, last, {}, [&](int index) { return std::pair(-std::abs(weights[index]), index); });
    std::vector<NamedWeight> largest;
    for (const int index : std::span(order.begin(), last)) {
        largest.push_back({run_->taught->weightName(index), weights[index], index});
    }
    return largest;
}

} // namespace tightrope
