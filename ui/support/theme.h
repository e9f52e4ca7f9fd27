#pragma once

#include <QIcon>
#include <QPen>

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
    /// Each series has dashes of its own, so that colour never carries the meaning alone. A
    /// `dashes` of 0 or more takes those of that index instead.
    QPen seriesPen(int index, int dashes) const;
    /// The text's colour, faded towards the background; 1 is the text's colour itself.
    QColor ink(double strength) const;
    /// From a quiet tint at 0 to a strong one at 1, changing steadily in lightness.
    QColor heat(double share) const;
};

enum class ThemeMode { System, Light, Dark };

/// Read it when painting. A widget that keeps colours renews them on QEvent::PaletteChange.
const Theme& theme();
/// For exports, which are always on white.
const Theme& printTheme();
void applyTheme(ThemeMode mode);

/// One of resources/icons, whose colours suit both themes.
inline QIcon namedIcon(const QString& name) {
    return QIcon(":/icons/" + name + ".svg");
}

QColor blend(const QColor& from, const QColor& to, double share);
QColor withAlpha(QColor colour, double alpha);
/// Black or white, whichever reads better on `fill`.
QColor inkOn(const QColor& fill);

} // namespace tightrope::ui
