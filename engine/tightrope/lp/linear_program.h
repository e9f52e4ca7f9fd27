#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/lp/lp_data.h>

#include <cstdint>
#include <span>
#include <vector>

struct glp_prob;

namespace tightrope {

enum class BasisStatus : std::uint8_t { Unknown, Basic, AtLower, AtUpper };

enum class LpStatus { Optimal, Infeasible, PivotLimit, Stopped };

struct IntegerSolution {
    LpStatus status = LpStatus::Stopped;
    std::vector<double> values; ///< The best found, or empty.
    double upperBound = 0;
};

/// GLPK's simplex and branch and cut. Where GLPK would abort the process, this throws Error.
/// An object must stay on the thread that made it, and after Stopped it can only be destroyed.
class LinearProgram {
public:
    enum class Method { Primal, Dual };

    /// Needs at least one row and one column.
    explicit LinearProgram(const LpData& data);
    LinearProgram(const LinearProgram&) = delete;
    LinearProgram& operator=(const LinearProgram&) = delete;
    ~LinearProgram();

    void setGains(std::span<const double> gains);
    /// Unknown rows start basic and unknown columns at 0. A set that is no basis is dropped.
    void setBasis(std::span<const BasisStatus> rows, std::span<const BasisStatus> columns);

    /// Continues from the current basis. A pivot limit of 0 means none.
    LpStatus solve(Method method, const RunControl& control, int pivotLimit = 0);
    /// After an optimal solve(): the best solution whose first `integers` columns are 0 or 1.
    IntegerSolution solveIntegers(int integers, const RunControl& control);

    double value(int column) const;
    double dual(int row) const;
    bool isFeasible() const;
    int pivots() const;
    BasisStatus rowStatus(int row) const;
    BasisStatus columnStatus(int column) const;

private:
    glp_prob* problem_ = nullptr;
    int environment_ = 0; ///< Which of this thread's GLPK environments owns the problem.
};

} // namespace tightrope
