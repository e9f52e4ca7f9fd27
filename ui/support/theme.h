#pragma once

#include <QColor>

namespace tightrope::ui {

/// The colours of everything that is drawn by hand. Series follow Okabe and Ito's palette, which
/// stays distinct under the common kinds of colour blindness.
struct Theme {
    bool dark = false;
    QColor background; ///< Behind canvases, charts and tables.
    QColor panel;      ///< Behind forms and toolbars.
    QColor text;
    QColor mutedText;
    QColor grid; ///< Grid lines and borders.
    QColor accent;
    QColor good; ///< These three are readable as text.
    QColor warning;
    QColor danger;
    QColor relaxed; ///< The three answers keep their colours everywhere.
    QColor exact;
    QColor rounded;

    /// For the curves of a chart and the states of a variable; any index will do.
    QColor series(int index) const;
    /// From a quiet tint at 0 to a strong one at 1, changing steadily in lightness.
    QColor heat(double share) const;
};

enum class ThemeMode { System, Light, Dark };

/// Read it when painting. A widget that keeps colours renews them on QEvent::PaletteChange.
const Theme& theme();
/// For figures that leave the window, which are always on white.
const Theme& printTheme();
void applyTheme(ThemeMode mode);

QColor blend(const QColor& from, const QColor& to, double share);
QColor withAlpha(QColor colour, double alpha);
/// Black or white, whichever reads better on `fill`.
QColor inkOn(const QColor& fill);

} // namespace tightrope::ui
