#include "ui/views/charts/scale.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace tightrope::ui {

namespace {

constexpr double unbounded = std::numeric_limits<double>::infinity();

double roundStep(double atLeast) {
    const double power = std::pow(10, std::floor(std::log10(atLeast)));
    for (const double factor : {1, 2, 5}) {
        if (factor * power >= atLeast) {
            return factor * power;
        }
    }
    return 10 * power;
}

std::optional<double> positionOfZero(std::span<const double> values) {
    double smallest = unbounded;
    double largest = 0;
    for (const double value : values) {
        if (value > 0 && std::isfinite(value)) {
            smallest = std::min(smallest, value);
            largest = std::max(largest, value);
        }
    }
    if (std::ranges::find(values, 0.0) == values.end()) {
        return {};
    }
    if (largest == 0) {
        return 0;
    }
    return std::log10(smallest) - std::max(0.3, 0.1 * std::log10(largest / smallest));
}

} // namespace

Scale::Scale(const Axis& axis, std::span<const double> values, double margin,
             std::optional<Interval> zoom)
    : axis_(axis) {
    if (axis.logarithmic) {
        zeroPosition_ = positionOfZero(values);
    }
    double from = unbounded;
    double to = -unbounded;
    for (const double value : values) {
        if (const double at = position(value); std::isfinite(at)) {
            from = std::min(from, at);
            to = std::max(to, at);
        }
    }
    if (from > to) {
        from = 0;
        to = 1;
    }
    const auto fix = [&](double& end, std::optional<double> value) {
        const bool usable = value && std::isfinite(position(*value));
        end = usable ? position(*value) : end;
        return usable;
    };
    const bool fromFixed = fix(from, zoom ? zoom->from : axis.from);
    const bool toFixed = fix(to, zoom ? zoom->to : axis.to);
    // On a logarithmic axis, a difference of positions is already a relative one.
    const double size = axis.logarithmic ? 1 : std::max(std::abs(from), std::abs(to));
    if (to - from <= std::max(1e-12 * size, axis.logarithmic ? 0 : axis.noise)) {
        const bool hangsFromTop = toFixed && !fromFixed;
        const double anchor = hangsFromTop ? to : from;
        const double room = std::max(0.5, 0.1 * std::abs(anchor));
        from = anchor - (fromFixed ? 0 : room);
        to = anchor + (hangsFromTop ? 0 : room);
    }
    const double spare = margin * (to - from);
    positions_ = {from - (fromFixed ? 0 : spare), to + (toFixed ? 0 : spare)};
}

double Scale::position(double value) const {
    if (!axis_.logarithmic) {
        return value;
    }
    return value == 0 && zeroPosition_ ? *zeroPosition_ : std::log10(value);
}

double Scale::share(double value) const {
    return (position(value) - positions_.from) / (positions_.to - positions_.from);
}

double Scale::value(double share) const {
    const double at = positions_.from + share * (positions_.to - positions_.from);
    if (!axis_.logarithmic) {
        return at;
    }
    return zeroPosition_ && at <= *zeroPosition_ ? 0 : std::pow(10, at);
}

std::vector<double> Scale::linearTicks(int count) const {
    const double from = value(0);
    const double to = value(1);
    const double step = std::max(roundStep((to - from) / count), axis_.whole ? 1.0 : 0.0);
    std::vector<double> values;
    const double first = std::ceil(from / step - 1e-9);
    for (int index = 0; index <= count && (first + index) * step <= to + 1e-9 * step; ++index) {
        values.push_back((first + index) * step + 0.0);
    }
    return values;
}

std::vector<double> Scale::logarithmicTicks(int count) const {
    const double decades = positions_.to - positions_.from;
    if (decades < 0.9 && !zeroPosition_) {
        return linearTicks(count);
    }
    std::vector<double> factors{1};
    if (3 * decades <= count) {
        factors = {1, 2, 5};
    } else if (2 * decades <= count) {
        factors = {1, 3};
    }
    std::vector<double> values;
    if (zeroPosition_) {
        values.push_back(0);
    }
    const int stride = std::max(1, static_cast<int>(std::ceil(decades / count)));
    const int first = stride * static_cast<int>(std::floor(positions_.from / stride));
    for (int exponent = first; exponent <= positions_.to; exponent += stride) {
        for (const double factor : factors) {
            const double tick = factor * std::pow(10, exponent);
            const bool clearOfZero = !zeroPosition_ || share(tick) - share(0) > 0.6 / count;
            if (clearOfZero && (!axis_.whole || tick >= 1)) {
                values.push_back(tick);
            }
        }
    }
    return values;
}

std::vector<Tick> Scale::ticks(int count) const {
    count = std::max(2, count);
    std::vector<Tick> found;
    for (const double tick : axis_.logarithmic ? logarithmicTicks(count) : linearTicks(count)) {
        if (const double at = share(tick); at > -1e-6 && at < 1 + 1e-6) {
            found.push_back({at, label(tick)});
        }
    }
    return found;
}

QString Scale::label(double value) const {
    if (!axis_.categories.isEmpty()) {
        return axis_.categories.value(qRound(value));
    }
    // Enough digits to tell neighbouring ticks apart, however far the axis is zoomed.
    const double span = axis_.logarithmic ? value : positions_.to - positions_.from;
    const double excess = value == 0 ? 0 : std::log10(std::abs(value / span));
    const int digits = std::clamp(4 + static_cast<int>(excess), 4, 15);
    if (axis_.percent) {
        return QString::number(100 * value, 'g', digits) + '%';
    }
    if (std::abs(value) >= 1e4 && std::abs(value) < 1e6 && digits == 4) {
        return QString::number(value, 'f', 0);
    }
    return QString::number(value, 'g', digits).replace("e+0", "e").replace("e-0", "e-");
}

} // namespace tightrope::ui
