#pragma once

#include <QPainter>

#include <functional>
#include <optional>

namespace tightrope::ui {

/// A cache of sprites. It draws a small shape once into a pixmap, and copies that wherever the same
/// shape recurs, in this frame or a later one. For the GUI thread only.
class Stamper {
public:
    /// `setting` is a hash of whatever all the shapes depend on, such as the scale and the theme.
    /// Without one, everything is drawn directly.
    Stamper(QPainter& painter, std::optional<std::size_t> setting);

    /// `draw` paints within `extent`, and `look` is a hash of all that it paints but the position.
    void place(std::size_t look, const QRectF& extent, const std::function<void(QPainter&)>& draw);

private:
    QPainter& painter_;
    std::optional<std::size_t> setting_;
    double pixelRatio_;
};

} // namespace tightrope::ui
