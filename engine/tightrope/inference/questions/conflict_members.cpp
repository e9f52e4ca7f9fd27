#include <tightrope/inference/questions/conflict_members.h>

#include <tightrope/inference/clauses/clause_encoding.h>
#include <tightrope/inference/exact/exact_solver.h>
#include <tightrope/inference/questions/losses.h>
#include <tightrope/inference/relaxed/relaxed_solver.h>
#include <tightrope/model/wide/rule_diagrams.h>

#include <algorithm>

namespace tightrope {
namespace {

bool diagramForbids(const ScoredDiagram& diagram) {
    std::int64_t arcsIfFull = 0;
    for (int layer = 0; layer < std::ssize(diagram.variables); ++layer) {
        const std::vector<Diagram::Layer>& layers = diagram.shape->layers;
        arcsIfFull += std::int64_t{layers[layer].labelCount} *
                      (layers[layer + 1].firstNode - layers[layer].firstNode);
    }
    return diagram.constant == forbidden || std::ssize(diagram.scores) < arcsIfFull;
}

bool factorForbids(const FactorGraph& graph, int factor) {
    return graph.isWide(factor)
               ? std::ranges::any_of(graph.wideFactor(factor).diagrams, diagramForbids)
               : std::ranges::count(graph.scores(factor), forbidden) > 0;
}

} // namespace

ConflictMembers::ConflictMembers(const FactorGraph& graph, bool usesScoreToBeat,
                                 const RunControl& control)
    : graph_(graph), usesScoreToBeat_(usesScoreToBeat), control_(control.quiet()) {
    std::vector<int> factors;
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        if (!graph.isSwitchedOff(factor) && (usesScoreToBeat || factorForbids(graph, factor))) {
            factors.push_back(factor);
            list_.push_back({.factor = factor});
        }
    }
    const Coordinates variables({graph.stateCounts().begin(), graph.stateCounts().end()},
                                std::vector<std::vector<int>>());
    if (auto rules = usesScoreToBeat
                         ? std::nullopt
                         : encodeHardRules(graph, variables, factors, solver_, control_)) {
        stateLiterals_ = std::move(rules->states);
        for (std::size_t member = 0; member < factors.size(); ++member) {
            list_[member].holds = rules->switches[member];
        }
    }
    for (const auto& [variable, state] : graph.ruledOut()) {
        list_.push_back({.variable = variable, .state = state});
        if (!stateLiterals_.empty()) {
            list_.back().holds = -stateLiterals_[variables.variableOffset(variable) + state];
            solver_.keep(list_.back().holds);
        }
    }
}

ConflictMembers::Verdict ConflictMembers::test(bool isPatient) {
    constexpr double firstWork = 3e7;
    constexpr double mostIfImpatient = 2e8;
    for (double work = firstWork; !control_.shouldStop() && (isPatient || work <= mostIfImpatient);
         work *= 4) {
        for (const bool searches : {searchesFirst_, !searchesFirst_}) {
            Verdict verdict = searches ? askSearch(work, work == firstWork) : askClauses(work);
            if (verdict.status != Status::Stopped) {
                searchesFirst_ = searches;
                return verdict;
            }
        }
    }
    return {};
}

void ConflictMembers::retire(int member) {
    list_[member].isActive = false;
    if (list_[member].factor >= 0 && !stateLiterals_.empty()) {
        solver_.addClause({-list_[member].holds});
    }
}

ConflictMembers::Verdict ConflictMembers::askClauses(double work) {
    if (stateLiterals_.empty()) {
        return {};
    }
    std::vector<Literal> assumed;
    for (const ConflictMember& member : list_) {
        if (member.isActive) {
            assumed.push_back(member.holds);
        }
    }
    Verdict verdict;
    const SatSolver::Answer answer = solver_.solve(assumed, solver_.work() + work, control_);
    if (answer == SatSolver::Answer::Satisfiable) {
        verdict.status = Status::Optimal;
        for (auto first = stateLiterals_.begin(); const int states : graph_.stateCounts()) {
            const auto taken = std::find_if(first, first + states,
                                            [&](Literal state) { return solver_.isTrue(state); });
            verdict.assignment.push_back(static_cast<int>(taken - first));
            first += states;
        }
    } else if (answer == SatSolver::Answer::Unsatisfiable) {
        verdict.status = Status::Infeasible;
        std::vector<Literal> core = solver_.core(assumed);
        std::ranges::sort(core);
        for (int member = 0; member < std::ssize(list_); ++member) {
            if (list_[member].isActive && !std::ranges::binary_search(core, list_[member].holds)) {
                verdict.spare.push_back(member);
            }
        }
    }
    return verdict;
}

ConflictMembers::Verdict ConflictMembers::askSearch(double work, bool relaxes) const {
    FactorGraph part = graph_;
    for (int factor = 0; factor < part.factorCount(); ++factor) {
        part.setSwitchedOff(factor, true);
    }
    // A factor that is left out must never make the bound harder to reach.
    PreciseSum granted;
    for (const ConflictMember& member : list_) {
        if (member.factor < 0) {
            part.setAllowed(member.variable, member.state, !member.isActive);
        } else if (member.isActive) {
            part.setSwitchedOff(member.factor, false);
        } else if (usesScoreToBeat_) {
            granted += std::max(0.0, bestScoreOf(graph_, member.factor));
        }
    }
    Problem problem = compile(part);
    problem.constant += granted.rounded();
    if (!usesScoreToBeat_) {
        const auto isAllowed = [](double score) { return score != forbidden; };
        std::ranges::replace_if(problem.scores, isAllowed, 0);
        problem = {problem.coordinates, std::move(problem.scores),
                   isAllowed(problem.constant) ? 0 : forbidden};
    }
    ExactResult found = solveExact(problem, {.workLimit = work}, control_);
    // A short search leaves the relaxation out.
    if (relaxes && found.status == Status::Stopped && !found.hasAssignment() &&
        solveRelaxed(problem, {}, control_).status == Status::Infeasible) {
        return {Status::Infeasible};
    }
    return {found.hasAssignment() ? Status::Optimal : found.status, std::move(found.assignment)};
}

} // namespace tightrope
