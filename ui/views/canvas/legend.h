#pragma once

#include "ui/views/canvas/inks.h"

class QPainter;

namespace tightrope::ui {

/// Says what the colours of one picture mean.
class Legend {
public:
    struct Entry {
        QString text;
        QList<QColor> colours; ///< Several make a ramp.
        bool hollow = false;
    };

    /// What does not fit in so many lines of this width is only counted.
    Legend(const GraphPicture& picture, const Theme& colours, double width, int mostLines);

    const std::vector<Entry>& entries() const { return entries_; }
    double height() const;
    void paint(QPainter& painter, QPointF topLeft) const;

private:
    void flow(double width, int mostLines);

    const Theme& colours_;
    std::vector<Entry> entries_;
    std::vector<QPointF> places_;
};

/// The shading's caption, with whether it is out of date and how much of the model is in view.
QString captionOf(const GraphPicture& picture);

} // namespace tightrope::ui
