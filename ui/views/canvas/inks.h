#pragma once

#include "ui/support/theme.h"
#include "ui/views/canvas/graph_picture.h"

#include <array>

namespace tightrope::ui {

/// The opacity of what lies outside the spotlight.
inline constexpr double dimmedOpacity = 0.18;

/// The colours of one picture, for its painters and its legend alike. They turn grey while the
/// picture is out of date.
class Inks {
public:
    Inks(const GraphPicture& picture, const Theme& colours);

    QColor toned(const QColor& colour) const;
    /// A tint of the series on which text can be read.
    QColor series(int index) const;
    QColor state(int variable, int state) const;
    QColor mark(Shading::Mark mark) const;
    /// A factor in the matrix of pairs. It is `loose` between variables that stand out.
    QColor coupling(double strength, bool loose) const;
    QRgb heat(double share) const;
    QRgb fractional(double fractionality) const { return heat(0.35 + 1.3 * fractionality); }
    /// By the probability that a variable is not in its likeliest state.
    QRgb doubt(double share) const;
    /// An image's pixel, from dark at 0 to light at 1.
    QRgb grey(double share) const;
    QRgb integral() const { return grey(theme.dark ? 0.3 : 0.65); }
    /// The one colour that stands for a variable in a heat map.
    QRgb dot(int variable) const;

    const Theme& theme;

private:
    static constexpr int shades = 32;

    const GraphPicture& picture_;
    std::array<QRgb, shades + 1> heats_{};
    std::array<QRgb, shades + 1> greys_{};
};

} // namespace tightrope::ui
