#include <tightrope/structured/outputs/pair_scores.h>

#include <algorithm>
#include <utility>

namespace tightrope {

std::vector<double> PairScores::byPart() const {
    std::vector<double> scores(weights_.size());
    for (std::size_t start = 0; start < scores.size(); start += 64) {
        std::uint64_t bits = input_.bitsAhead(start / 64);
        for (std::size_t part = start; part < std::min(start + 64, scores.size());
             ++part, bits >>= 1) {
            scores[part] = static_cast<int>(bits & 1) * scale_ * weights_[part];
        }
    }
    return scores;
}

void PairScores::prepare() {
    if (std::exchange(prepared_, true)) {
        return;
    }
    if (parts_.shareWeights()) {
        const Eigen::Map<const Eigen::VectorXd> weights(weights_.data(), std::ssize(weights_));
        reach_ = std::abs(scale_) * weights.cwiseAbs().maxCoeff();
        return;
    }
    const std::vector<double> scores = byPart();
    table_.setZero(parts_.elements(), parts_.elements());
    for (int higher = 1; higher < parts_.elements(); ++higher) {
        std::copy_n(&scores[PairParts::of(0, higher)], higher, table_.col(higher).data());
    }
    reach_ = table_.cwiseAbs().maxCoeff();
    table_.triangularView<Eigen::StrictlyLower>() = table_.transpose();
}

void PairScores::addScoresWith(int element, double sign, Eigen::VectorXd& sums) const {
    if (table_.size() > 0) {
        sums += sign * table_.col(element);
        return;
    }
    for (int other = 0; other < parts_.elements(); ++other) {
        sums[other] += sign * between(other, element);
    }
}

} // namespace tightrope
