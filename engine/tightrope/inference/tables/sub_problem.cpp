#include <tightrope/inference/tables/sub_problem.h>

#include <tightrope/core/limits.h>
#include <tightrope/inference/tables/max_plus.h>

#include <algorithm>
#include <utility>

namespace tightrope {

StateMask allowedStates(const Problem& problem) {
    StateMask mask(problem.coordinates->variableEntries());
    for (std::size_t entry = 0; entry < mask.size(); ++entry) {
        mask[entry] = static_cast<char>(problem.scores[entry] != forbidden);
    }
    return mask;
}

int countStates(const Coordinates& coordinates, const StateMask& mask, int variable) {
    const auto first = mask.begin() + coordinates.variableOffset(variable);
    return static_cast<int>(std::count(first, first + coordinates.states(variable), 1));
}

void SubProblem::lift(std::span<const int> part, std::span<int> whole) const {
    for (int index = 0; index < std::ssize(variables); ++index) {
        whole[variables[index]] = states[index][part[index]];
    }
}

bool suitsATable(const Diagram& shape, std::span<const int> variables,
                 std::span<const int> stateCounts) {
    // An arc takes about as long to pass a message along as this many entries.
    constexpr double entriesPerArc = 4;
    constexpr double alwaysSmall = 64;
    double entries = 1;
    for (const int variable : variables) {
        entries *= stateCounts[variable];
    }
    return entries <= std::max(alwaysSmall, entriesPerArc * shape.arcCount());
}

SubProblemBuilder::SubProblemBuilder(const Coordinates& coordinates, const StateMask& mask,
                                     std::vector<int> variables)
    : coordinates_(coordinates), mask_(mask) {
    part_.variables = std::move(variables);
    std::vector<int> states;
    for (const int variable : part_.variables) {
        states.clear();
        for (int state = 0; state < coordinates.states(variable); ++state) {
            if (mask[coordinates.variableOffset(variable) + state] != 0) {
                states.push_back(state);
            }
        }
        part_.states.add(states);
        graph_.addVariable(static_cast<int>(states.size()));
    }
}

void SubProblemBuilder::add(std::span<const int> scope, const double* table) {
    axes_.clear();
    scope_.clear();
    std::size_t size = 1;
    for (const int variable : scope) {
        const auto found = std::ranges::lower_bound(part_.variables, variable);
        axes_.push_back({variable, found != part_.variables.end() && *found == variable});
        if (axes_.back().kept) {
            scope_.push_back(static_cast<int>(found - part_.variables.begin()));
            size *= graph_.states(scope_.back());
        }
    }
    gathered_.assign(size, forbidden);
    gather(axes_, table, 0, 0);
    if (scope_.empty()) {
        constant_ += gathered_[0];
    } else {
        graph_.addFactor(scope_, gathered_);
    }
}

void SubProblemBuilder::gather(std::span<const Axis> axes, const double* table, int from, int to) {
    const auto [variable, kept] = axes[0];
    const int states = coordinates_.states(variable);
    const char* usable = &mask_[coordinates_.variableOffset(variable)];
    to *= kept ? countStates(coordinates_, mask_, variable) : 1;
    for (int state = 0; state < states; ++state) {
        if (usable[state] == 0) {
            continue;
        }
        if (axes.size() == 1) {
            gathered_[to] = maxplus::larger(table[from * states + state], gathered_[to]);
        } else {
            gather(axes.subspan(1), table, from * states + state, to);
        }
        to += kept ? 1 : 0;
    }
}

void SubProblemBuilder::addDiagram(const Problem& problem, int diagram) {
    const Coordinates::PlacedDiagram& placed = coordinates_.diagrams()[diagram];
    const Diagram& shape = *placed.shape;
    DiagramRecipe recipe;
    for (const int variable : placed.variables) {
        recipe.variables.push_back(static_cast<int>(
            std::ranges::lower_bound(part_.variables, variable) - part_.variables.begin()));
    }
    recipe.symbols = [&](int layer) {
        std::vector<std::int64_t> labels;
        const char* usable = &mask_[coordinates_.variableOffset(placed.variables[layer])];
        for (const int label : shape.labels(layer)) {
            if (*usable++ != 0) {
                labels.push_back(label);
            }
        }
        return labels;
    };
    recipe.move = [&](int /*layer*/, std::int64_t node, std::int64_t label) {
        const int arc = shape.follow(static_cast<int>(node), static_cast<int>(label));
        return arc < 0
                   ? DiagramRecipe::Move{0, forbidden}
                   : DiagramRecipe::Move{shape.arcs[arc].to, problem.scores[placed.offset + arc]};
    };
    std::int64_t arcsLeft = limits::diagramArcs;
    ScoredDiagram rest = buildDiagram(recipe, arcsLeft);
    constant_ += std::exchange(rest.constant, 0);
    if (rest.shape && suitsATable(*rest.shape, rest.variables, graph_.stateCounts())) {
        addAsTable(rest);
    } else if (rest.shape) {
        diagrams_.push_back(std::move(rest));
    }
}

void SubProblemBuilder::addAsTable(const ScoredDiagram& diagram) {
    std::vector<int> nodes{0};
    gathered_.assign(1, 0);
    for (int layer = 0; layer < diagram.shape->layerCount(); ++layer) {
        const std::vector<int> before = std::exchange(nodes, {});
        const std::vector<double> scores = std::exchange(gathered_, {});
        for (std::size_t entry = 0; entry < before.size(); ++entry) {
            for (const int label : diagram.shape->labels(layer)) {
                const int arc =
                    before[entry] < 0 ? -1 : diagram.shape->follow(before[entry], label);
                nodes.push_back(arc < 0 ? -1 : diagram.shape->arcs[arc].to);
                gathered_.push_back(arc < 0 ? forbidden : scores[entry] + diagram.scores[arc]);
            }
        }
    }
    graph_.addFactor(diagram.variables, gathered_);
}

SubProblem SubProblemBuilder::finish() {
    std::vector<const ScoredDiagram*> diagrams(diagrams_.size());
    std::ranges::transform(diagrams_, diagrams.begin(), [](const auto& own) { return &own; });
    part_.problem = compile(graph_, Sharing::Never, diagrams);
    part_.problem.constant = constant_;
    part_.problem.remainders.clear(); // Bounds ignore them, and scores must agree with bounds.
    return std::move(part_);
}

SubProblem restrictTo(const Problem& problem, const StateMask& mask, Assignment& whole) {
    const Coordinates& coordinates = *problem.coordinates;
    whole.resize(coordinates.variableCount());
    std::vector<int> open;
    for (int variable = 0; variable < coordinates.variableCount(); ++variable) {
        const auto first = mask.begin() + coordinates.variableOffset(variable);
        whole[variable] = static_cast<int>(std::find(first, mask.end(), 1) - first);
        if (countStates(coordinates, mask, variable) > 1) {
            open.push_back(variable);
        }
    }
    SubProblemBuilder builder(coordinates, mask, std::move(open));
    for (int variable = 0; variable < coordinates.variableCount(); ++variable) {
        builder.add(std::span(&variable, 1),
                    coordinates.ofVariable(problem.scores, variable).data());
    }
    for (int scope = 0; scope < coordinates.scopeCount(); ++scope) {
        builder.add(coordinates.scope(scope), coordinates.ofScope(problem.scores, scope).data());
    }
    for (int diagram = 0; diagram < std::ssize(coordinates.diagrams()); ++diagram) {
        builder.addDiagram(problem, diagram);
    }
    SubProblem part = builder.finish();
    part.problem.constant += problem.constant;
    return part;
}

} // namespace tightrope
