#pragma once

#include <functional>
#include <span>
#include <vector>

namespace tightrope {

/// The best tree over `words` words in which just one hangs from the root: each word's head, from
/// 1, with 0 for the root. The arc from head h to word m scores `arcs[m * (words + 1) + h]`.
std::vector<int> bestArborescence(int words, std::span<const double> arcs);

/// The best tree when each wrong head earns `price`: its wrong heads, and its slack without that.
struct EnvelopePoint {
    std::vector<int> heads;
    int wrong = 0;
    double slack = 0;
    double price = 0;
};

struct Bracket {
    std::vector<int> heads; ///< The best tree found.
    double value = 0;
    double upperBound = 0;
};

/// Maximises value(wrong heads, slack), which must not fall as either grows. Sweeping the price
/// from 0 to `highestPrice`, at which as many heads are wrong as can be, traces the concave
/// envelope of the best slack for each count, and that bounds the trees between its corners.
Bracket bracketMaximum(const std::function<EnvelopePoint(double price)>& solve, double highestPrice,
                       const std::function<double(int wrong, double slack)>& value);

} // namespace tightrope
