// The dual simplex method with a dense inverse, on the triangle inequalities (Barahona and Mahjoub,
// 1986). They are never written out: each pivot looks for the one that is most violated.

#include <tightrope/learning/cliques/triangle_simplex.h>

#include <tightrope/structured/graph_set.h>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>

namespace tightrope {

bool TriangleSimplex::solve(int spins, std::span<const double> gains, const RunControl& control) {
    constexpr int mostPivotsPerPair = 40;
    spins_ = spins;
    size_ = static_cast<int>(gains.size());
    basis_.resize(size_);
    inverse_.assign(size_ * size_, 0);
    multipliers_.resize(size_);
    point_.resize(size_);
    row_.resize(size_);
    for (int pair = 0; pair < size_; ++pair) {
        point_[pair] = inverse_[pair * size_ + pair] = gains[pair] < 0 ? -1 : 1;
        basis_[pair] = {{pair, pair, pair}, {point_[pair], 0, 0}};
        multipliers_[pair] = std::abs(gains[pair]);
    }
    work_ = 0;
    for (int pivots = 1; pivots <= mostPivotsPerPair * size_; ++pivots) {
        Inequality entering;
        const double violation = findMostViolated(entering);
        work_ += size_ * (spins_ + size_ / 4.0);
        if (violation <= 1e-10) {
            return true;
        }
        if (!pivot(entering, violation) || (pivots % 256 == 0 && control.shouldStop())) {
            return false;
        }
    }
    return false;
}

double TriangleSimplex::findMostViolated(Inequality& found) const {
    double most = 1;
    for (int first = 0; first < spins_; ++first) {
        const int firstRow = pairsBefore(first, spins_) - first - 1;
        for (int second = first + 1; second < spins_; ++second) {
            const int secondRow = pairsBefore(second, spins_) - second - 1;
            const double base = point_[firstRow + second];
            for (int third = second + 1; third < spins_; ++third) {
                const double left = point_[firstRow + third];
                const double right = point_[secondRow + third];
                // An odd number of the three signs are negative.
                const double alike = std::abs(left + right) - base;
                const double unlike = std::abs(left - right) + base;
                if (std::max(alike, unlike) > most) {
                    most = std::max(alike, unlike);
                    const double turn = alike >= unlike ? 1 : -1;
                    const double sign = std::copysign(1.0, left + turn * right);
                    found = {{firstRow + second, firstRow + third, secondRow + third},
                             {-turn, sign, turn * sign}};
                }
            }
        }
    }
    return most - 1;
}

bool TriangleSimplex::pivot(const Inequality& entering, double violation) {
    const auto rowOf = [&](int pair) {
        return Eigen::Map<Eigen::VectorXd>(&inverse_[pair * size_], size_);
    };
    Eigen::Map<Eigen::VectorXd> row(row_.data(), size_);
    row = entering.signs[0] * rowOf(entering.pairs[0]) +
          entering.signs[1] * rowOf(entering.pairs[1]) +
          entering.signs[2] * rowOf(entering.pairs[2]);
    int leaving = -1;
    double step = 0;
    for (int at = 0; at < size_; ++at) {
        if (row[at] > 1e-7) {
            const double ratio = multipliers_[at] / row[at];
            if (leaving < 0 || ratio < step || (ratio == step && row[at] > row[leaving])) {
                leaving = at;
                step = ratio;
            }
        }
    }
    if (leaving < 0) {
        return false;
    }
    for (int pair = 0; pair < size_; ++pair) {
        multipliers_[pair] = std::max(0.0, multipliers_[pair] - step * row[pair]);
        if (const double entry = inverse_[pair * size_ + leaving]; std::abs(entry) > 1e-13) {
            const double share = entry / row[leaving];
            rowOf(pair) -= share * row;
            inverse_[pair * size_ + leaving] = share;
            point_[pair] -= share * violation;
        }
    }
    multipliers_[leaving] = step;
    basis_[leaving] = entering;
    return true;
}

double TriangleSimplex::upperBound(std::span<const double> gains) const {
    std::vector<double> unpaid(gains.begin(), gains.end());
    double bound = 0;
    for (int at = 0; at < size_; ++at) {
        bound += multipliers_[at];
        for (int term = 0; term < 3; ++term) {
            unpaid[basis_[at].pairs[term]] -= multipliers_[at] * basis_[at].signs[term];
        }
    }
    for (const double gain : unpaid) {
        bound += std::abs(gain);
    }
    return bound;
}

} // namespace tightrope
