#include <tightrope/core/statistics.h>

#include <boost/math/distributions/students_t.hpp>

namespace tightrope {

double logChoose(double count, double chosen) {
    // The three terms nearly cancel, so they need the extra digits.
    const auto logFactorial = [](long double number) { return boost::math::lgamma(number + 1); };
    return static_cast<double>(logFactorial(count) - logFactorial(chosen) -
                               logFactorial(count - chosen));
}

double studentQuantile(int degrees, double probability) {
    return quantile(boost::math::students_t(degrees), probability);
}

double studentTail(int degrees, double value) {
    return cdf(complement(boost::math::students_t(degrees), value));
}

} // namespace tightrope
