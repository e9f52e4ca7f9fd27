#include <tightrope/structured/outputs/output_space.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace tightrope {

double OutputObjective::hinge(double natural, double partDistance, double margin) const {
    if (loss == OutputLoss::Additive) {
        return std::max(0.0, distortion(natural) - margin);
    }
    const double wanted = loss == OutputLoss::Product ? 1 + partDistance : 1;
    return distortion(natural) * std::max(0.0, wanted - margin);
}

std::vector<int> OutputSet::weightsRead(int /*example*/) const {
    std::vector<int> all(dimension());
    std::iota(all.begin(), all.end(), 0);
    return all;
}

const GraphSet& OutputSet::graphs() const {
    throw Error("this run's examples are not factor graphs");
}

std::optional<std::string> whyNotEnumerable(double logCount) {
    if (logCount <= std::log(mostEnumerated)) {
        return std::nullopt;
    }
    const double digits = logCount / std::numbers::ln10;
    const std::string count =
        digits < 12 ? fmt::format("{:.0f}", std::exp(logCount))
                    : fmt::format("about {:.1f}e{:.0f}", std::pow(10, digits - std::floor(digits)),
                                  std::floor(digits));
    return fmt::format("an example has {} outputs, and at most {:.0f} are enumerated", count,
                       mostEnumerated);
}

} // namespace tightrope
