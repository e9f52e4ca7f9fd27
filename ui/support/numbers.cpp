#include "ui/support/numbers.h"

#include <QLocale>

#include <algorithm>
#include <cmath>

namespace tightrope::ui {

QString formatScore(double score) {
    if (std::isinf(score)) {
        return score < 0 ? Tr::tr("forbidden") : Tr::tr("unbounded");
    }
    const double size = std::abs(score);
    if (size != 0 && size < 1e-3) {
        return QString::number(score, 'g', 6);
    }
    // Large scores keep every digit that a double holds, since they may differ only in the last.
    constexpr int reliableDigits = 15;
    const int wholeDigits = size < 1 ? 1 : 1 + static_cast<int>(std::log10(size));
    if (wholeDigits > reliableDigits) {
        return QString::number(score, 'g', QLocale::FloatingPointShortest);
    }
    // Adding zero turns -0 into 0.
    return QString::number(score + 0.0, 'f', std::min(6, reliableDigits - wholeDigits));
}

bool hidesGap(double score, double gap) {
    return gap < 1e-5 * std::abs(score);
}

QString formatMarginal(double marginal) {
    constexpr double noise = 1e-9;
    if (marginal < 0.005) {
        return marginal <= noise ? "0" : "0+";
    }
    if (marginal >= 0.995) {
        return marginal >= 1 - noise ? "1" : "1−";
    }
    return QString::number(marginal, 'f', 2);
}

std::optional<double> withoutNoise(std::optional<double> value) {
    return value && std::abs(*value) < measuringNoise ? std::optional(0.0) : value;
}

namespace {

int digitsOfFigure(double size) {
    return size < 0.1 ? 3 : 4;
}

} // namespace

QString formatFigure(std::optional<double> value) {
    if (!value || std::isnan(*value)) {
        return "–";
    }
    const double size = std::abs(*value);
    if (size >= 1000 && size < 1e12) {
        return QLocale().toString(*value, 'f', 0);
    }
    return QString::number(*value, 'g', digitsOfFigure(size));
}

double roundedUp(double bound) {
    const double step = std::pow(10, std::floor(std::log10(bound)) + 1 - digitsOfFigure(bound));
    return bound > 0 && bound < 1000 ? std::ceil(bound / step) * step : bound;
}

QString formatPercent(std::optional<double> share) {
    if (!share) {
        return formatFigure({});
    }
    if (*share > 0 && *share < 0.0005) {
        return "<0.1%";
    }
    return *share < 1 && *share >= 0.9995 ? ">99.9%" : QString::number(100 * *share, 'f', 1) + '%';
}

QString formatDistance(double distance) {
    return distance < 1e-9 ? "0" : QString::number(distance, distance < 0.1 ? 'g' : 'f', 2);
}

QString formatDistanceRange(double lower, double upper) {
    if (upper == 0) {
        return "0";
    }
    const double steps = upper < 0.1 ? 1e4 : 1e2;
    const auto shown = [steps](double value) {
        return QString::number(value / steps + 0.0, 'f', steps > 1e2 ? 4 : 2);
    };
    return Tr::tr("%1 to %2")
        .arg(shown(std::floor(lower * steps + 1e-7)), shown(std::ceil(upper * steps - 1e-7)));
}

} // namespace tightrope::ui
