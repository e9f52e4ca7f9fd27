#pragma once

#include <optional>
#include <utility>
#include <vector>

namespace tightrope {

/// How one method's bound has fallen as it worked.
class Pace {
public:
    void note(double work, double bound);
    /// The work until the bound meets `target`, at the pace of the later half of its work so far.
    std::optional<double> workLeft(double target) const;

private:
    using Point = std::pair<double, double>;

    std::vector<Point> points_;
};

} // namespace tightrope
