#include "ui/support/theme.h"

#include <QApplication>
#include <QPainter>
#include <QPalette>
#include <QProxyStyle>
#include <QStyleOption>
#include <QToolTip>

#include <algorithm>
#include <array>
#include <cmath>

namespace tightrope::ui {
namespace {

const Theme lightTheme{.dark = false,
                       .background = QColor(0xffffff),
                       .panel = QColor(0xf3f4f6),
                       .text = QColor(0x1c2430),
                       .mutedText = QColor(0x5b6675),
                       .grid = QColor(0xd9dde3),
                       .accent = QColor(0x0072b2),
                       .good = QColor(0x00775a),
                       .warning = QColor(0xa85400),
                       .danger = QColor(0xb3261e),
                       .relaxed = QColor(0xd55e00),
                       .exact = QColor(0x0072b2),
                       .rounded = QColor(0x008a64)};

const Theme darkTheme{.dark = true,
                      .background = QColor(0x181c22),
                      .panel = QColor(0x232830),
                      .text = QColor(0xe6e9ee),
                      .mutedText = QColor(0x9aa5b4),
                      .grid = QColor(0x39414c),
                      .accent = QColor(0x56b4e9),
                      .good = QColor(0x3fcfa2),
                      .warning = QColor(0xf0b03c),
                      .danger = QColor(0xff8a80),
                      .relaxed = QColor(0xf08a3c),
                      .exact = QColor(0x56b4e9),
                      .rounded = QColor(0x3fcfa2)};

const Theme* currentTheme = &lightTheme;

/// Fusion, with sliders that jump to a click and boxes that show on a dark window.
class WorkbenchStyle : public QProxyStyle {
public:
    WorkbenchStyle() : QProxyStyle("fusion") {}

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* data) const override {
        return hint == SH_Slider_AbsoluteSetButtons ? int{Qt::LeftButton}
               : hint == SH_DialogButtonBox_ButtonsHaveIcons
                   ? 0
                   : QProxyStyle::styleHint(hint, option, widget, data);
    }

    /// Narrower tabs, so that all of a page's fit a window of 1280 pixels.
    int pixelMetric(PixelMetric metric, const QStyleOption* option,
                    const QWidget* widget) const override {
        const int usual = QProxyStyle::pixelMetric(metric, option, widget);
        return metric == PM_TabBarTabHSpace ? 2 * usual / 3 : usual;
    }

    /// Fusion's buttons on a dock are black. This grey shows in both themes.
    QIcon standardIcon(StandardPixmap which, const QStyleOption* option,
                       const QWidget* widget) const override {
        QIcon icon = QProxyStyle::standardIcon(which, option, widget);
        if (which != SP_TitleBarCloseButton && which != SP_TitleBarNormalButton) {
            return icon;
        }
        QIcon grey;
        for (const QSize size : icon.availableSizes()) {
            QPixmap pixmap = icon.pixmap(size, 1);
            QPainter painter(&pixmap);
            painter.setCompositionMode(QPainter::CompositionMode_SourceIn);
            painter.fillRect(pixmap.rect(), blend(lightTheme.mutedText, darkTheme.mutedText, 0.5));
            painter.end();
            grey.addPixmap(pixmap);
        }
        return grey;
    }

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        if (currentTheme->dark && element == PE_PanelMenu) {
            painter->setPen(blend(currentTheme->panel, currentTheme->mutedText, 0.5));
            painter->drawRect(option->rect.adjusted(0, 0, -1, -1));
        }
        const bool box =
            element == PE_IndicatorCheckBox || element == PE_IndicatorItemViewItemCheck;
        if (currentTheme->dark && (box || element == PE_IndicatorRadioButton)) {
            painter->save();
            painter->setRenderHint(QPainter::Antialiasing);
            painter->setPen(currentTheme->mutedText);
            painter->setBrush(Qt::NoBrush);
            const double corner = box ? 1 : option->rect.width();
            painter->drawRoundedRect(QRectF(option->rect).adjusted(0.5, 0.5, -0.5, -0.5), corner,
                                     corner);
            painter->restore();
        }
    }
};

QPalette paletteOf(const Theme& colours) {
    QPalette palette(blend(colours.panel, Qt::white, colours.dark ? 0.07 : 0.6), colours.panel);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(role, colours.text);
        palette.setColor(QPalette::Disabled, role, blend(colours.text, colours.panel, 0.55));
    }
    palette.setColor(QPalette::Base, colours.background);
    palette.setColor(QPalette::AlternateBase, blend(colours.background, colours.panel, 0.6));
    palette.setColor(QPalette::Mid, colours.grid);
    palette.setColor(QPalette::PlaceholderText, colours.mutedText);
    palette.setColor(QPalette::Highlight, colours.accent);
    palette.setColor(QPalette::HighlightedText, inkOn(colours.accent));
    palette.setColor(QPalette::Link, colours.accent);
    palette.setColor(QPalette::ToolTipBase, colours.background);
    palette.setColor(QPalette::ToolTipText, colours.text);
    return palette;
}

} // namespace

QColor Theme::series(int index) const {
    static constexpr std::array<QRgb, 8> onLight{0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7,
                                                 0x56b4e9, 0xd55e00, 0x5b6675, 0xb8a900};
    static constexpr std::array<QRgb, 8> onDark{0x56b4e9, 0xe69f00, 0x2bbf92, 0xcc79a7,
                                                0x3a7fd0, 0xe8703a, 0xb4bcc8, 0xf0e442};
    if (index < 8) {
        return {(dark ? onDark : onLight)[std::max(index, 0)]};
    }
    // Golden-ratio steps keep neighbouring indices far apart in hue.
    return QColor::fromHslF(std::fmod(index * 0.618034F, 1.0F), 0.55F, 0.38F + 0.13F * (index % 3));
}

QPen Theme::seriesPen(int index, int dashes) const {
    static const std::array<QList<qreal>, 6> patterns{
        {{}, {4, 2}, {1, 1.5}, {5, 1.5, 1, 1.5}, {8, 2.5}, {4, 1.5, 1, 1.5, 1, 1.5}}};
    QPen pen(series(index), 2, Qt::SolidLine, Qt::FlatCap, Qt::RoundJoin);
    pen.setDashPattern(patterns[(dashes < 0 ? index : dashes) % patterns.size()]);
    return pen;
}

QColor Theme::ink(double strength) const {
    return blend(background, text, strength);
}

QColor Theme::heat(double share) const {
    const QColor low(dark ? 0x2a323d : 0xe9eef4);
    const QColor middle(dark ? 0xb5651d : 0xf0b03c);
    const QColor high(dark ? 0xffd166 : 0xb34700);
    return share < 0.5 ? blend(low, middle, 2 * share) : blend(middle, high, 2 * share - 1);
}

const Theme& theme() {
    return *currentTheme;
}

const Theme& printTheme() {
    return lightTheme;
}

void applyTheme(ThemeMode mode) {
    // Read once, before our own palette hides the desktop's.
    static const bool desktopIsDark = QApplication::palette().window().color().lightness() < 128;
    const bool dark = mode == ThemeMode::System ? desktopIsDark : mode == ThemeMode::Dark;
    currentTheme = dark ? &darkTheme : &lightTheme;
    if (dynamic_cast<WorkbenchStyle*>(QApplication::style()) == nullptr) {
        QApplication::setStyle(new WorkbenchStyle);
    }
    QApplication::setPalette(paletteOf(*currentTheme));
    QToolTip::setPalette(QApplication::palette());
}

QColor blend(const QColor& from, const QColor& to, double share) {
    const double t = std::clamp(share, 0.0, 1.0);
    const auto mix = [t](int a, int b) { return static_cast<int>(std::lround(a + t * (b - a))); };
    return {mix(from.red(), to.red()), mix(from.green(), to.green()), mix(from.blue(), to.blue())};
}

QColor withAlpha(QColor colour, double alpha) {
    colour.setAlphaF(static_cast<float>(alpha));
    return colour;
}

QColor inkOn(const QColor& fill) {
    return qGray(fill.rgb()) > 135 ? QColor(0x10151c) : QColor(Qt::white);
}

} // namespace tightrope::ui
