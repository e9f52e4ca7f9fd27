#pragma once

#include <tightrope/core/run_control.h>

#include <memory>
#include <span>
#include <vector>

namespace tightrope {

/// A variable's number, from 1, or minus that for its negation.
using Literal = int;

/// CaDiCaL, with its work counted in table operations so that it can take turns with other methods.
class SatSolver {
public:
    enum class Answer { Satisfiable, Unsatisfiable, Unknown };

    SatSolver();
    SatSolver(const SatSolver&) = delete;
    SatSolver& operator=(const SatSolver&) = delete;
    ~SatSolver();

    Literal addVariable() { return ++variables_; }
    void addClause(std::span<const Literal> literals);
    void addClause(std::initializer_list<Literal> literals) { addClause(std::span(literals)); }
    /// For a literal that will be assumed, or used in later clauses.
    void keep(Literal literal);

    /// Unknown once work() passes `until`, or if it is stopped. What it has learnt stays.
    Answer solve(std::span<const Literal> assumptions, double until, const RunControl& control);
    /// After Satisfiable.
    bool isTrue(Literal literal) const;
    /// After Unsatisfiable: those of the assumptions that cannot hold together.
    std::vector<Literal> core(std::span<const Literal> assumptions) const;

    /// So far, with that of adding the clauses.
    double work() const;

private:
    struct Backend;

    std::unique_ptr<Backend> backend_;
    int variables_ = 0;
};

} // namespace tightrope
