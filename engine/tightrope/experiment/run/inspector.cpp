#include <tightrope/experiment/run/inspector.h>

#include <tightrope/experiment/run/prepared_run.h>
#include <tightrope/experiment/run/weight_replay.h>
#include <tightrope/learning/measuring.h>
#include <tightrope/learning/viterbi.h>

#include <fmt/format.h>

#include <algorithm>

namespace tightrope {
namespace {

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

void listOnce(std::vector<int>& examples, int example) {
    if (examples.empty() || examples.back() != example) {
        examples.push_back(example);
    }
}

void listFractions(const Coordinates& shape, const LabelScheme& scheme, int example,
                   Evaluation& evaluation) {
    const Marginals& marginals = evaluation.examples[example].marginals;
    for (int variable = 0; !marginals.empty() && variable < shape.variableCount(); ++variable) {
        for (int state = 0; state < shape.states(variable); ++state) {
            const double share = marginals[shape.variableOffset(variable) + state];
            if (const int label = scheme.labelOf(variable, state);
                label >= 0 && std::min(share, 1 - share) > integralTolerance) {
                listOnce(evaluation.trouble[label].fractional, example);
            }
        }
    }
}

void listMistakes(const GraphSet& graphs, const LabelScheme& scheme, int example,
                  Evaluation& evaluation) {
    const ExampleFigures& figures = evaluation.examples[example];
    const UnseenLabels unseen = graphs.unseenLabels(example);
    evaluation.errors.variables += unseen.known;
    evaluation.errors.model += unseen.on;
    const LabelScheme::State unseenState{.classIndex = static_cast<int>(scheme.classes.size())};
    for (int variable = 0; variable < std::ssize(figures.rounded); ++variable) {
        const int truth = graphs.labels(example)[variable];
        if (truth == unknownLabel) {
            continue;
        }
        const std::vector<LabelScheme::State>& states = scheme.variable(variable).states;
        const LabelScheme::State& given = states[figures.rounded[variable]];
        const LabelScheme::State& right = truth == unseenLabel ? unseenState : states[truth];
        listOnce(evaluation.confused[{right.classIndex, given.classIndex}], example);
        for (const int label : {right.label, given.label}) {
            if (label >= 0 && &right != &given) {
                listOnce(evaluation.trouble[label].wrong, example);
            }
        }
        countCause(*graphs.coordinates(example), figures, variable, truth, evaluation.errors);
    }
}

} // namespace

ExampleModel exampleModel(const MappedData& data, const LabelScheme& scheme, Weights weights,
                          int index, std::string name) {
    const Example& source = data.data->examples[index];
    const GraphSet& graphs = data.graphs();
    Oracle oracle(graphs, Inference::Relaxed);
    ExampleModel model{.name = source.name.empty() ? std::move(name) : std::string(source.name),
                       .graph = toFactorGraph(oracle.load(index, weights)),
                       .truth = graphs.hasTruth(index) ? graphs.labels(index) : Assignment(),
                       .gridWidth = source.gridWidth,
                       .isSequence = data.data->traits().isSequence()};
    nameVariables(model.graph, scheme, source);
    return model;
}

RunInspector::RunInspector(const RunRecord& record, const RunData& data)
    : run_(std::make_shared<const PreparedRun>(record, data)), scheme_(run_->labelScheme()),
      replay_(std::make_shared<WeightReplay>(run_)) {}

Checkpoint RunInspector::restored(const RunRecord& record, int index,
                                  const RunControl& control) const {
    return replay_->restored(record, index, control);
}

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
    example(split, index);
    return exampleModel(
        run_->part(split), scheme_, weightsOf(checkpoint, run_->dimension()), index,
        fmt::format("{} example {}", split == Split::Train ? "Training" : "Held-out", index + 1));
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

Assignment RunInspector::rounding(Split split, int index, std::span<const double> marginals) const {
    return marginals.empty() ? Assignment()
                             : legalRounding(run_->part(split).graphs(), index, marginals);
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
    evaluation.scores = scoreAnswers(run_->part(split), scheme_,
                                     [&](int index) { return evaluation.examples[index].rounded; });
    evaluation.trouble.resize(scheme_.labels.size());
    for (int index = 0; index < graphs.size(); ++index) {
        if (evaluation.examples[index].solved) {
            listFractions(*graphs.coordinates(index), scheme_, index, evaluation);
            listMistakes(graphs, scheme_, index, evaluation);
        }
    }
    return evaluation;
}

std::vector<NamedWeight>
RunInspector::largestWeights(const Checkpoint& checkpoint, int limit,
                             const std::function<bool(const std::string&)>& wanted,
                             const RunControl& control) const {
    const Weights weights = weightsOf(checkpoint, run_->dimension());
    std::vector<int> order;
    for (int index = 0; index < std::ssize(weights); ++index) {
        if (!wanted || (weights[index] != 0 && !control.shouldStop() &&
                        wanted(run_->taught->weightName(index)))) {
            order.push_back(index);
        }
    }
    const auto last = order.begin() + std::clamp(limit, 0, static_cast<int>(order.size()));
    std::ranges::partial_sort(
        order, last, {}, [&](int index) { return std::pair(-std::abs(weights[index]), index); });
    std::vector<NamedWeight> largest;
    for (const int index : std::span(order.begin(), last)) {
        largest.push_back({run_->taught->weightName(index), weights[index], index});
    }
    return largest;
}

std::string RunInspector::textOf(Split split, int index) const {
    const Example& source = example(split, index);
    std::vector<std::string> words{source.name};
    std::ranges::transform(source.tokens, std::back_inserter(words), &Token::form);
    if (hasFactorGraphs()) {
        std::ranges::move(scheme_.labelsOf(run_->part(split).graphs().labels(index)),
                          std::back_inserter(words));
    }
    return fmt::format("{}", fmt::join(words, " "));
}

} // namespace tightrope
