#include <tightrope/lp/interior_point.h>

#include <tightrope/lp/newton_system.h>

#include <Eigen/SparseCore>

#include <algorithm>

namespace tightrope {
namespace {

constexpr int correctors = 2;
/// The mean of x s at which the optimal face is usually clear.
constexpr double finalCentrality = 1e-11;

/// Minimises cost . x over A x = b and x >= 0, with duals y and slacks s = cost - A' y >= 0.
class InteriorPoint {
public:
    InteriorPoint(const LpData& data, const std::vector<double>& start, double mostWork)
        : matrix_(data.rowCount(), data.columnCount(), std::ssize(data.rows),
                  data.columnStarts.data(), data.rows.data(), data.coefficients.data()),
          totals_(data.totals.data(), data.rowCount()),
          costs_(-Eigen::Map<const Array>(data.gains.data(), data.columnCount())),
          system_(data, mostWork), x_(Eigen::Map<const Array>(start.data(), data.columnCount())),
          s_(costs_ + 0.1 / x_), y_(Vector::Zero(data.rowCount())) {}

    std::optional<InteriorSolution> solve(const RunControl& control) {
        constexpr int mostSteps = 100;
        for (int step = 0; step < mostSteps && system_.fits() && !control.shouldStop(); ++step) {
            primalResidual_ = totals_ - matrix_ * x_.matrix();
            dualResidual_ = costs_ - s_ - (matrix_.transpose() * y_).array();
            const double centrality = (x_ * s_).mean();
            if (constexpr int manyRows = 50000; y_.size() > manyRows) {
                control.report(
                    {"interior-point method",
                     std::clamp(std::log(centrality) / std::log(finalCentrality), 0.0, 1.0),
                     {},
                     {}});
            }
            if (centrality < finalCentrality && dualResidual_.abs().maxCoeff() < 1e-9) {
                if (auto solution = snapToFace(control)) {
                    return solution;
                }
            }
            // So far from feasible so late, there is most likely no feasible point.
            const bool isStuck =
                centrality < 1e-9 && primalResidual_.lpNorm<Eigen::Infinity>() > 0.05;
            if (isStuck || !(centrality > 1e-20 && centrality < 1e6) ||
                !takeStep(centrality, control)) {
                break;
            }
        }
        return std::nullopt;
    }

private:
    using Array = Eigen::ArrayXd;
    using Vector = Eigen::VectorXd;

    /// These programs are degenerate and have redundant rows. Proximal terms of this size keep the
    /// factorisation stable, and do not move the optimum.
    static constexpr double regulariser = 1e-6;

    struct Direction {
        Array x;
        Array s;
        Vector y;
    };

    /// The Newton direction that would change each x s by `change`.
    Direction direction(const Array& change) const {
        auto [x, y] = system_.solve(primalResidual_, dualResidual_ - change / x_);
        Array s = (change - s_ * x) / x_;
        return {std::move(x), std::move(s), std::move(y)};
    }

    /// The longest step, up to 1, that goes at most `share` of the way to the boundary.
    static double reach(const Array& from, const Array& towards, double share) {
        return share / std::max(share, (-towards / from).maxCoeff());
    }

    /// Gondzio's correctors: a few products x s far from the target cut a step short, and pulling
    /// them in costs much less than another factorisation.
    Direction recentred(Array change, double target) const {
        Direction best = direction(change);
        for (int round = 0; round < correctors; ++round) {
            const double primal = reach(x_, best.x, 1);
            const double dual = reach(s_, best.s, 1);
            if (std::min(primal, dual) > 0.7) {
                break;
            }
            const Array products = (x_ + std::min(1.0, primal + 0.3) * best.x) *
                                   (s_ + std::min(1.0, dual + 0.3) * best.s);
            change += (products.max(target / 10).min(10 * target) - products).max(-10 * target);
            Direction tried = direction(change);
            if (reach(x_, tried.x, 1) + reach(s_, tried.s, 1) <= primal + dual) {
                break;
            }
            best = std::move(tried);
        }
        return best;
    }

    bool takeStep(double centrality, const RunControl& control) {
        if (!system_.factorise(1 / (s_ / x_ + regulariser), regulariser, control)) {
            return false;
        }
        const Direction guess = direction(-x_ * s_);
        const double shrinkage =
            ((x_ + reach(x_, guess.x, 1) * guess.x) * (s_ + reach(s_, guess.s, 1) * guess.s))
                .mean() /
            centrality;
        const double target = shrinkage * shrinkage * shrinkage * centrality;
        const Direction towards =
            recentred(target - x_ * s_ - guess.x * guess.s, std::max(target, centrality / 100));
        constexpr double share = 0.99;
        const double dualStep = reach(s_, towards.s, share);
        x_ += reach(x_, towards.x, share) * towards.x;
        s_ += dualStep * towards.s;
        y_ += dualStep * towards.y;
        return true;
    }

    /// Zeroes the columns that are on their way to 0, and moves the others to make up for it.
    std::optional<InteriorSolution> snapToFace(const RunControl& control) {
        Array x = (x_ > s_).select(x_, 0);
        if (!system_.factorise(x.max(1e-30), 1e-10, control)) {
            return std::nullopt;
        }
        constexpr int refinements = 3;
        for (int round = 0; round < refinements; ++round) {
            const Array shift =
                system_.solve(totals_ - matrix_ * x.matrix(), Array::Zero(x.size())).byColumn;
            x = (x > 0).select(x + shift, 0).max(0);
            // The duals prove the moved point optimal only if it is still complementary to them.
            if ((totals_ - matrix_ * x.matrix()).lpNorm<Eigen::Infinity>() < 1e-12 &&
                (x * s_).mean() < 2e-11) {
                const Vector duals = -y_; // The caller maximises.
                return InteriorSolution{{x.begin(), x.end()}, {duals.begin(), duals.end()}};
            }
        }
        return std::nullopt;
    }

    Eigen::Map<const Eigen::SparseMatrix<double>> matrix_;
    Eigen::Map<const Vector> totals_;
    Array costs_;
    NewtonSystem system_;
    Array x_;
    Array s_;
    Vector y_;
    Vector primalResidual_;
    Array dualResidual_;
};

} // namespace

std::optional<InteriorSolution> solveByInteriorPoint(const LpData& data,
                                                     const std::vector<double>& start,
                                                     double mostWork, const RunControl& control) {
    return InteriorPoint(data, start, mostWork).solve(control);
}

} // namespace tightrope
