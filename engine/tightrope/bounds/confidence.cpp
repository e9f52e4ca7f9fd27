#include <tightrope/bounds/confidence.h>

#include <cmath>

namespace tightrope {

double logConfidence(const BoundInputs& in, double numerator) {
    return std::log(numerator) + std::log(in.runs) - std::log(in.delta);
}

double klInverse(double p, double c) {
    if (p >= 1) {
        return 1;
    }
    const double entropy = (p > 0 ? p * std::log(p) : 0) + (1 - p) * std::log1p(-p);
    double low = p;
    double high = 1;
    for (int step = 0; step < 64; ++step) {
        const double q = (low + high) / 2;
        const double divergence = entropy - p * std::log(q) - (1 - p) * std::log1p(-q);
        (divergence <= c ? low : high) = q;
    }
    return high;
}

} // namespace tightrope
