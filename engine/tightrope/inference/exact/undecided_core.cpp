#include <tightrope/inference/exact/undecided_core.h>

#include <tightrope/inference/tables/entries.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace tightrope {
namespace {

class Core {
public:
    Core(DualPoint& dual, const StateMask& mask, Assignment guess)
        : dual_(dual), graph_(dual.graph()), mask_(mask), assignment_(std::move(guess)),
          inCore_(graph_.variableCount(), 0), isFixed_(graph_.variableCount()),
          assumed_(graph_.regionCount()), table_(graph_.largestSize()),
          unit_(dual.problem().scale()) {
        for (int variable = 0; variable < graph_.variableCount(); ++variable) {
            isFixed_[variable] =
                static_cast<char>(countStates(graph_.coordinates(), mask, variable) == 1);
            while (!isUsable(variable, assignment_[variable])) {
                assignment_[variable] = (assignment_[variable] + 1) % graph_.size(variable);
            }
        }
        for (int region = 0; region < graph_.regionCount(); ++region) {
            reassess(region);
        }
    }

    CoreResult solve(const PartSolver& solvePart) {
        CoreResult result{{}, assumedTotal(), false};
        while (!unsolved_.empty() && result.upperBound != forbidden) {
            std::vector<char> seen(graph_.regionCount(), 0);
            std::vector<int> changed;
            for (const int start : std::exchange(unsolved_, {})) {
                if (seen[start] == 0 && !solveAround(start, seen, changed, solvePart)) {
                    result.assignment = std::move(assignment_);
                    return result;
                }
            }
            std::ranges::for_each(changed, [&](int region) { assume(region); });
            result.upperBound = isInfeasible_ ? forbidden : assumedTotal();
            std::ranges::for_each(changed, [&](int region) { growIfShort(region); });
        }
        result.assignment = std::move(assignment_);
        result.proven = true;
        return result;
    }

private:
    bool isUsable(int variable, int state) const {
        return mask_[graph_.offset(variable) + state] != 0;
    }

    double assumedTotal() const {
        double total = dual_.problem().constant;
        for (const double score : assumed_) {
            total += score;
        }
        return total;
    }

    /// Before any part is solved, a region is assumed to reach its best.
    void reassess(int region) {
        assumed_[region] = dual_.best(region);
        growIfShort(region);
    }

    /// The best a region can do with the core's variables as they were just solved.
    void assume(int region) {
        assumed_[region] = forbidden;
        const auto allowed = [&](int variable, int state) {
            return inCore_[variable] != 0 ? state == assignment_[variable]
                                          : isUsable(variable, state);
        };
        forEachEntry(
            graph_.variables(region), graph_.coordinates().stateCounts(), allowed, [&](int entry) {
                assumed_[region] = maxplus::larger(dual_.score(region, entry), assumed_[region]);
            });
    }

    void growIfShort(int region) {
        const double actual =
            maxplus::larger(dual_.score(region, graph_.entry(region, assignment_)), forbidden);
        if (assumed_[region] - actual <= 1e-13 * unit_ + 1e-15 * std::abs(assumed_[region])) {
            return;
        }
        const auto variables = graph_.variables(region);
        if (std::ranges::all_of(variables, [&](int variable) { return isFixed_[variable] != 0; })) {
            assumed_[region] = actual;
        }
        for (const int variable : variables) {
            if (isFixed_[variable] == 0 && std::exchange(inCore_[variable], 1) == 0) {
                unsolved_.push_back(variable);
            }
        }
    }

    bool solveAround(int start, std::vector<char>& seen, std::vector<int>& changed,
                     const PartSolver& solvePart) {
        std::vector<int> variables{start};
        seen[start] = 1;
        const std::size_t first = changed.size();
        for (std::size_t next = 0; next < variables.size(); ++next) {
            changed.push_back(variables[next]);
            for (const int region : graph_.regionsOf(variables[next])) {
                if (std::exchange(seen[region], 1) != 0) {
                    continue;
                }
                changed.push_back(region);
                for (const int other : graph_.variables(region)) {
                    if (inCore_[other] != 0 && std::exchange(seen[other], 1) == 0) {
                        variables.push_back(other);
                    }
                }
            }
        }
        std::ranges::sort(variables);
        SubProblemBuilder builder(graph_.coordinates(), mask_, std::move(variables));
        for (const int region : std::span(changed).subspan(first)) {
            dual_.table(region, table_.data());
            builder.add(graph_.variables(region), table_.data());
        }
        const SubProblem part = builder.finish();
        const auto best = solvePart(part.problem);
        if (best && best->value == forbidden) {
            isInfeasible_ = true;
        } else if (best) {
            part.lift(best->assignment, assignment_);
        }
        return best.has_value();
    }

    DualPoint& dual_;
    const RegionGraph& graph_;
    const StateMask& mask_;
    Assignment assignment_;
    std::vector<char> inCore_;
    std::vector<char> isFixed_;
    std::vector<double> assumed_; ///< By region; their sum is an upper bound.
    std::vector<int> unsolved_;
    std::vector<double> table_;
    double unit_;
    bool isInfeasible_ = false;
};

} // namespace

CoreResult solveCore(DualPoint& dual, const StateMask& mask, Assignment guess,
                     const PartSolver& solvePart) {
    return Core(dual, mask, std::move(guess)).solve(solvePart);
}

} // namespace tightrope
