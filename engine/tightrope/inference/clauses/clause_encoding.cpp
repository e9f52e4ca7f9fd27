// A table's entries are ruled out, or charged for, by cubes that are made as large as they can be,
// so that a few short clauses propagate well. A diagram gets a literal for each node and arc, with
// the support clauses of Abio, Gange, Mayer-Eichberger and Stuckey (2016). Losses are counted in
// steps: each size of loss in a table has a literal for "at least this much".
#include <tightrope/inference/clauses/clause_encoding.h>

#include <tightrope/inference/tables/entries.h>
#include <tightrope/model/score_range.h>
#include <tightrope/model/wide/rule_diagrams.h>

#include <algorithm>
#include <set>
#include <utility>

namespace tightrope {
namespace {

class ClauseWriter {
public:
    ClauseWriter(const Coordinates& coordinates, SatSolver& solver, const RunControl& control)
        : coordinates_(coordinates), solver_(solver), control_(control),
          inCube_(coordinates_.variableEntries(), 0) {
        for (int variable = 0; variable < coordinates_.variableCount(); ++variable) {
            addVariable(variable);
        }
    }

    std::optional<ClauseEncoding> write(const Problem& problem) {
        ceiling_ += problem.constant;
        for (int variable = 0; variable < coordinates_.variableCount(); ++variable) {
            addTable(std::span(&variable, 1), coordinates_.ofVariable(problem.scores, variable));
        }
        for (int scope = 0; scope < coordinates_.scopeCount(); ++scope) {
            if (scope % 64 == 0 && control_.shouldStop()) {
                return std::nullopt;
            }
            addTable(coordinates_.scope(scope), coordinates_.ofScope(problem.scores, scope));
        }
        for (const Coordinates::PlacedDiagram& placed : coordinates_.diagrams()) {
            if (control_.shouldStop()) {
                return std::nullopt;
            }
            addDiagram(*placed.shape, placed.variables,
                       std::span(problem.scores).subspan(placed.offset));
        }
        encoding_.ceiling = ceiling_.rounded();
        return control_.shouldStop() ? std::nullopt : std::optional(std::move(encoding_));
    }

    std::optional<SwitchedRules> writeHardRules(const FactorGraph& graph,
                                                std::span<const int> factors) {
        SwitchedRules rules{encoding_.states};
        for (const int factor : factors) {
            if (control_.shouldStop()) {
                return std::nullopt;
            }
            switch_ = rules.switches.emplace_back(solver_.addVariable());
            solver_.keep(switch_);
            if (!graph.isWide(factor)) {
                addTable(graph.scope(factor), withoutScores(graph.scores(factor)));
                continue;
            }
            for (const ScoredDiagram& diagram : graph.wideFactor(factor).diagrams) {
                addTable({}, withoutScores(std::span(&diagram.constant, 1)));
                std::vector<int> variables = diagram.variables;
                for (int& variable : variables) {
                    variable = graph.scope(factor)[variable];
                }
                if (diagram.shape) {
                    addDiagram(*diagram.shape, variables, withoutScores(diagram.scores));
                }
            }
        }
        return control_.shouldStop() ? std::nullopt : std::optional(std::move(rules));
    }

private:
    using Clause = std::vector<Literal>;
    /// For each score below a table's best: the clauses that hold unless it scores that or less.
    using Levels = std::map<double, std::vector<Clause>, std::greater<>>;

    static std::vector<double> withoutScores(std::span<const double> scores) {
        std::vector<double> hard(scores.size());
        std::ranges::transform(scores, hard.begin(),
                               [](double score) { return score == forbidden ? forbidden : 0; });
        return hard;
    }

    /// For a clause that binds the states, and so must give way if its factor is switched off.
    void addRule(Clause clause) {
        if (switch_ != 0) {
            clause.push_back(-switch_);
        }
        solver_.addClause(clause);
    }

    void addVariable(int variable) {
        const int states = coordinates_.states(variable);
        Clause literals{solver_.addVariable()};
        while (std::ssize(literals) < states) {
            literals.push_back(states == 2 ? -literals[0] : solver_.addVariable());
        }
        encoding_.states.insert(encoding_.states.end(), literals.begin(), literals.end());
        if (states != 2) {
            solver_.addClause(literals);
            addAtMostOne(literals);
        }
    }

    /// In pairs if they are few, and otherwise through a literal for "one of those so far".
    void addAtMostOne(Clause literals) {
        constexpr std::size_t mostInPairs = 8;
        while (!literals.empty()) {
            const bool isLast = literals.size() <= mostInPairs;
            const std::size_t taken = isLast ? literals.size() : mostInPairs / 2;
            Clause group(literals.end() - taken, literals.end());
            literals.resize(literals.size() - taken);
            if (!isLast) {
                literals.push_back(solver_.addVariable());
                group.push_back(-literals.back());
            }
            for (std::size_t second = 1; second < group.size(); ++second) {
                for (std::size_t first = 0; first < second; ++first) {
                    solver_.addClause({-group[first], -group[second]});
                }
            }
        }
    }

    /// Appends literals of which one is true just when the variable's state is one that `isIn`
    /// accepts.
    void appendStates(Clause& clause, int variable, const auto& isIn) const {
        const Literal* literals = &encoding_.states[coordinates_.variableOffset(variable)];
        const std::size_t start = clause.size();
        Literal leftOut = 0;
        for (int state = 0; state < coordinates_.states(variable); ++state) {
            if (isIn(state)) {
                clause.push_back(literals[state]);
            } else {
                leftOut = literals[state];
            }
        }
        if (clause.size() > start + 1 &&
            static_cast<int>(clause.size() - start) + 1 == coordinates_.states(variable)) {
            clause.resize(start);
            clause.push_back(-leftOut);
        }
    }

    void addTable(std::span<const int> scope, std::span<const double> table) {
        const double best = std::ranges::max(table);
        if (best == forbidden) {
            addRule({});
            return;
        }
        Levels levels;
        // By entry: the lowest score that some clause already charges for there.
        std::vector<double> charged(table.size(), best);
        for (int entry = 0; entry < std::ssize(table); ++entry) {
            if (entry % 256 == 255 && control_.shouldStop()) {
                return;
            }
            if (table[entry] < charged[entry]) {
                levels[table[entry]].push_back(coverWithCube(scope, table, entry, charged));
            }
        }
        addLevels(best, levels);
    }

    /// Grows a cube around an entry, over entries that score no more, and gives its negation.
    Clause coverWithCube(std::span<const int> scope, std::span<const double> table, int entry,
                         std::vector<double>& charged) {
        const auto cube = [&](int variable) {
            return std::span(inCube_).subspan(coordinates_.variableOffset(variable),
                                              coordinates_.states(variable));
        };
        forEachState(entry, scope, coordinates_.stateCounts(),
                     [&](int variable, int state) { cube(variable)[state] = 1; });
        const double score = table[entry];
        std::vector<int> members{entry};
        // A variable that does not matter at all shortens the clause, so those are sought first.
        for (const bool needsWhole : {true, false}) {
            for (const int variable : scope) {
                widenCube(cube(variable), strideOf(variable, scope, coordinates_.stateCounts()),
                          needsWhole, members, [&](int other) { return table[other] <= score; });
            }
        }
        for (const int member : members) {
            charged[member] = std::min(charged[member], score);
        }
        Clause clause;
        for (const int variable : scope) {
            appendStates(clause, variable, [&](int state) { return cube(variable)[state] == 0; });
            std::ranges::fill(cube(variable), 0);
        }
        return clause;
    }

    /// Adds states to a variable that has one so far, if all their entries fit.
    static void widenCube(std::span<char> states, int stride, bool needsWhole,
                          std::vector<int>& members, const auto& fits) {
        if (std::ranges::count(states, 1) > 1) {
            return;
        }
        const auto own = static_cast<int>(std::ranges::find(states, 1) - states.begin());
        std::vector<int> fitting;
        for (int state = 0; state < std::ssize(states); ++state) {
            if (state != own && std::ranges::all_of(members, [&](int member) {
                    return fits(member + (state - own) * stride);
                })) {
                fitting.push_back(state);
            } else if (state != own && needsWhole) {
                return;
            }
        }
        const std::size_t count = members.size();
        for (const int state : fitting) {
            states[state] = 1;
            for (std::size_t member = 0; member < count; ++member) {
                members.push_back(members[member] + (state - own) * stride);
            }
        }
    }

    void addLevels(double best, Levels& levels) {
        ceiling_ += best;
        double above = best;
        Literal milder = 0;
        for (auto level = levels.begin(); level != levels.end(); ++level) {
            auto& [score, clauses] = *level;
            const bool isWorst =
                std::next(level) == levels.end() || std::next(level)->first == forbidden;
            // The soft literal says that the table scores more than this.
            Literal soft = 0;
            if (score != forbidden && isWorst && clauses.size() == 1 && clauses[0].size() == 1) {
                soft = clauses[0][0];
                clauses.clear();
            } else if (score != forbidden) {
                soft = solver_.addVariable();
            }
            for (Clause& clause : clauses) {
                if (soft != 0) {
                    clause.push_back(-soft);
                }
                addRule(std::move(clause));
            }
            if (soft != 0) {
                encoding_.softLiterals[soft] += std::exchange(above, score) - score;
                if (milder != 0) {
                    solver_.addClause({-milder, soft});
                }
                milder = soft;
            }
        }
    }

    void addDiagram(const Diagram& shape, std::span<const int> variables,
                    std::span<const double> scores) {
        // For each node: that it is off the path, or one of the arcs into it is on it.
        std::vector<Clause> entering(shape.nodeCount());
        for (Clause& clause : entering) {
            clause.push_back(-solver_.addVariable());
        }
        const auto isOnPath = [&](int node) { return -entering[node][0]; };
        addRule({isOnPath(0)});
        for (int layer = 0; layer < shape.layerCount(); ++layer) {
            const std::vector<Literal> labels = labelLiterals(shape, layer, variables[layer]);
            std::vector<Clause> carrying(labels.size());
            Levels levels;
            for (int node = shape.layers[layer].firstNode; node < shape.layers[layer + 1].firstNode;
                 ++node) {
                Clause leaving{-isOnPath(node)};
                for (int arc = shape.firstArcs[node]; arc < shape.firstArcs[node + 1]; ++arc) {
                    const auto [from, to, label] = shape.arcs[arc];
                    const Literal taken = solver_.addVariable();
                    for (const Literal needed : {isOnPath(from), isOnPath(to), labels[label]}) {
                        solver_.addClause({-taken, needed});
                    }
                    for (Clause* clause : {&leaving, &entering[to], &carrying[label]}) {
                        clause->push_back(taken);
                    }
                    levels[scores[arc]].push_back({-taken});
                }
                solver_.addClause(leaving);
            }
            for (int label = 0; label < std::ssize(labels); ++label) {
                carrying[label].push_back(-labels[label]);
                addRule(std::move(carrying[label]));
            }
            const double best = levels.begin()->first;
            if (best != forbidden) {
                levels.erase(levels.begin());
            }
            addLevels(best, levels);
        }
        std::for_each(entering.begin() + 1, entering.end(),
                      [&](const Clause& clause) { solver_.addClause(clause); });
    }

    /// For each label, a literal that is true just when the variable's state has it.
    std::vector<Literal> labelLiterals(const Diagram& shape, int layer, int variable) {
        std::vector<Literal> labels;
        for (int label = 0; label < shape.layers[layer].labelCount; ++label) {
            Clause states;
            appendStates(states, variable,
                         [&](int state) { return shape.labels(layer)[state] == label; });
            const auto [known, isNew] = unions_.try_emplace(states, states[0]);
            if (isNew && states.size() > 1) {
                known->second = solver_.addVariable();
                for (const Literal state : states) {
                    solver_.addClause({-state, known->second});
                }
                states.push_back(-known->second);
                solver_.addClause(states);
            }
            labels.push_back(known->second);
        }
        return labels;
    }

    const Coordinates& coordinates_;
    SatSolver& solver_;
    const RunControl& control_;
    ClauseEncoding encoding_;
    PreciseSum ceiling_;
    Literal switch_ = 0;
    std::vector<char> inCube_;
    std::map<Clause, Literal> unions_;
};

} // namespace

std::optional<ClauseEncoding> encodeAsClauses(const Problem& problem, SatSolver& solver,
                                              const RunControl& control) {
    return ClauseWriter(*problem.coordinates, solver, control).write(problem);
}

std::optional<SwitchedRules> encodeHardRules(const FactorGraph& graph, const Coordinates& variables,
                                             std::span<const int> factors, SatSolver& solver,
                                             const RunControl& control) {
    return ClauseWriter(variables, solver, control).writeHardRules(graph, factors);
}

ClauseProfile clauseProfileOf(const Problem& problem) {
    const Coordinates& coordinates = *problem.coordinates;
    constexpr std::size_t manyLosses = 1000;
    constexpr double workPerClause = 1000;
    constexpr double workPerMember = 10;
    constexpr double clausesPerArc = 5;
    ClauseProfile profile{.hasHardRules = !coordinates.diagrams().empty()};
    std::set<double> losses;
    for (int index = 0; index < coordinates.tableCount(); ++index) {
        const auto [offset, size, uses] = coordinates.table(index);
        const auto table = std::span(problem.scores).subspan(offset, size);
        const double best = allowedRange(table).second;
        // Each clause visits the entries of its cube, which is larger in a larger table.
        const double perClause = workPerClause + workPerMember * std::sqrt(size);
        for (const double score : table) {
            profile.work += score < best ? perClause * uses : uses;
            profile.hasHardRules = profile.hasHardRules ||
                                   (score == forbidden && index >= coordinates.variableCount());
            if (score < best && score != forbidden && losses.size() < manyLosses) {
                losses.insert(best - score);
            }
        }
    }
    for (const Coordinates::PlacedDiagram& diagram : coordinates.diagrams()) {
        profile.work += workPerClause * clausesPerArc * diagram.shape->arcCount();
    }
    profile.distinctLosses = static_cast<int>(losses.size());
    return profile;
}

} // namespace tightrope
