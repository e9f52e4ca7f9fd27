#include <tightrope/inference/clauses/sat_solver.h>

#include <cadical.hpp>

#include <algorithm>
#include <cmath>

namespace tightrope {
namespace {

// The table operations that take as long as each of these, fitted to measured times.
constexpr double workPerLiteralAdded = 100;
constexpr double workPerAssumption = 100;
constexpr double workPerCall = 5e3;
constexpr double workPerPoll = 5e3;
constexpr double workPerConflict = 1e4;
constexpr double workPerConflictAndVariable = 3;

} // namespace

/// CaDiCaL polls it every few decisions, and tells it of every clause that it learns.
struct SatSolver::Backend : CaDiCaL::Terminator, CaDiCaL::Learner {
    bool terminate() override {
        work += workPerPoll;
        return work > until || control->shouldStop();
    }
    bool learning(int /*size*/) override {
        work += workPerConflict + workPerConflictAndVariable * variables;
        return false;
    }
    void learn(int /*literal*/) override {}

    CaDiCaL::Solver solver;
    const RunControl* control = nullptr;
    double work = 0;
    double until = 0;
    int variables = 0;
};

SatSolver::SatSolver() : backend_(std::make_unique<Backend>()) {
    backend_->solver.set("quiet", 1);
    // Its timers make a system call for each solve, and there are many short ones.
    backend_->solver.set("profile", 0);
    // Most literals stand for one state of many, or for a loss, and are better tried false.
    backend_->solver.set("phase", 0);
    backend_->solver.connect_terminator(backend_.get());
    backend_->solver.connect_learner(backend_.get());
}

SatSolver::~SatSolver() = default;

void SatSolver::addClause(std::span<const Literal> literals) {
    for (const Literal literal : literals) {
        backend_->solver.add(literal);
    }
    backend_->solver.add(0);
    backend_->work += workPerLiteralAdded * static_cast<double>(literals.size());
}

void SatSolver::keep(Literal literal) {
    backend_->solver.freeze(literal);
}

SatSolver::Answer SatSolver::solve(std::span<const Literal> assumptions, double until,
                                   const RunControl& control) {
    backend_->control = &control;
    backend_->until = until;
    backend_->variables = variables_;
    backend_->work += workPerCall + workPerAssumption * static_cast<double>(assumptions.size());
    backend_->solver.reserve(variables_);
    for (const Literal literal : assumptions) {
        backend_->solver.assume(literal);
    }
    constexpr int satisfiable = 10;
    constexpr int unsatisfiable = 20;
    switch (backend_->solver.solve()) {
    case satisfiable:
        backend_->work += workPerAssumption * variables_;
        return Answer::Satisfiable;
    case unsatisfiable:
        return Answer::Unsatisfiable;
    default:
        return Answer::Unknown;
    }
}

bool SatSolver::isTrue(Literal literal) const {
    return (backend_->solver.val(std::abs(literal)) > 0) == (literal > 0);
}

std::vector<Literal> SatSolver::core(std::span<const Literal> assumptions) const {
    std::vector<Literal> failed;
    std::ranges::copy_if(assumptions, std::back_inserter(failed),
                         [&](Literal literal) { return backend_->solver.failed(literal); });
    return failed;
}

double SatSolver::work() const {
    return backend_->work;
}

} // namespace tightrope
