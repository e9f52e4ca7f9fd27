#include "ui/views/canvas/inks.h"

#include <tightrope/model/marginals.h>

#include <algorithm>

namespace tightrope::ui {

Inks::Inks(const GraphPicture& picture, const Theme& colours) : theme(colours), picture_(picture) {
    for (int shade = 0; shade <= shades; ++shade) {
        const double share = static_cast<double>(shade) / shades;
        heats_[shade] = toned(theme.heat(share)).rgb();
        greys_[shade] = toned(blend(QColor(0x323b48), QColor(0xdfe4ea), share)).rgb();
    }
}

QColor Inks::toned(const QColor& colour) const {
    const int level = qGray(colour.rgb());
    return picture_.shading.stale ? blend(QColor(level, level, level), theme.background, 0.45)
                                  : colour;
}

QColor Inks::series(int index) const {
    // Alternate series differ in lightness as well as in hue.
    const double fade = index % 2 == 0 ? 0.42 : theme.dark ? 0.46 : 0.56;
    return toned(blend(theme.series(index), theme.background, fade));
}

QColor Inks::state(int variable, int state) const {
    // Trust matters more than the state, which is named anyway wherever there is room.
    if (const Shading::Mark own = picture_.mark(variable); own >= Shading::Mark::Settled) {
        return blend(mark(own), theme.background, 0.55);
    }
    return series(picture_.scene.stateColours().seriesOf(variable, state));
}

QColor Inks::mark(Shading::Mark mark) const {
    using enum Shading::Mark;
    return toned(mark == Forbidden || mark == Misled || mark == Conflicts ? theme.danger
                 : mark == Moved                                          ? theme.series(3)
                 : mark == Differs                                        ? theme.series(3)
                 : mark == Settled                                        ? theme.good
                 : mark == Tied                                           ? theme.series(1)
                 : mark == Open                                           ? theme.mutedText
                                                                          : theme.text);
}

QColor Inks::coupling(double strength, bool loose) const {
    return toned(
        blend(theme.background, loose ? theme.relaxed : theme.mutedText, 0.25 + 0.75 * strength));
}

QRgb Inks::heat(double share) const {
    return heats_[qRound(std::clamp(share, 0.0, 1.0) * shades)];
}

QRgb Inks::doubt(double share) const {
    return toned(blend(theme.grid, theme.series(0), std::min(1.0, 2 * share))).rgb();
}

QRgb Inks::grey(double share) const {
    return greys_[qRound(std::clamp(share, 0.0, 1.0) * shades)];
}

QRgb Inks::dot(int variable) const {
    if (picture_.showsHeat()) {
        return heat(picture_.shading.heat[variable]);
    }
    if (const Shading::Mark own = picture_.mark(variable); own != Shading::Mark::None) {
        return mark(own).rgb();
    }
    const int likeliest = picture_.likeliestState(variable);
    if (likeliest < 0) {
        return theme.grid.rgb();
    }
    const double rest = 1 - picture_.distribution(variable)[likeliest];
    if (picture_.shading.areProbabilities) {
        return doubt(rest);
    }
    if (rest > integralTolerance) {
        return fractional(rest);
    }
    if (!picture_.scene.lattice().isEmpty()) {
        const StateColours& states = picture_.scene.stateColours();
        return grey(states.seriesOf(variable, likeliest) /
                    std::max(states.seriesCount() - 1.0, 1.0));
    }
    return picture_.shading.statesInColour ? state(variable, likeliest).rgb() : integral();
}

} // namespace tightrope::ui
