#pragma once

#include "ui/views/charts/plot.h"

namespace tightrope::ui {

struct Interval {
    double from = 0;
    double to = 1;

    bool operator==(const Interval&) const = default;
};

struct Tick {
    double share = 0;
    QString label;
};

/// Maps an axis's values to shares of its length, and chooses its ticks. Qt's own axes cannot do
/// that for us: one 0 hides a whole series on a QLogValueAxis, and a QValueAxis gives round ticks
/// only by widening a range that the user may have zoomed to.
class Scale {
public:
    Scale() = default;
    /// Covers `values` with `margin` of its length to spare, unless `zoom` or the axis say
    /// otherwise.
    Scale(const Axis& axis, std::span<const double> values, double margin,
          std::optional<Interval> zoom = {});

    /// 0 and 1 at the ends; not finite for a value that the axis cannot show.
    double share(double value) const;
    double value(double share) const;
    /// At most about `count` round values.
    std::vector<Tick> ticks(int count) const;
    QString label(double value) const;

private:
    double position(double value) const;
    std::vector<double> linearTicks(int count) const;
    std::vector<double> logarithmicTicks(int count) const;

    Axis axis_;
    Interval positions_;
    std::optional<double> zeroPosition_; ///< Where a logarithmic axis puts 0.
};

} // namespace tightrope::ui
