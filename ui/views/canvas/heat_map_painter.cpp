#include "ui/views/canvas/heat_map_painter.h"

#include <QPainter>

namespace tightrope::ui {
namespace {

/// A pixel for each variable: in its cell of the lattice, or else in rows, in the variables' order.
QImage colourVariables(const GraphPicture& picture, const Inks& inks) {
    constexpr int rowLength = 1024;
    const GraphScene& scene = picture.scene;
    const int count = scene.graph().variableCount();
    const bool isLattice = !scene.lattice().isEmpty();
    QImage image(isLattice ? scene.lattice() : QSize(rowLength, count / rowLength + 1),
                 QImage::Format_RGB32);
    auto* pixels = reinterpret_cast<QRgb*>(image.bits());
    const int width = image.width();
    for (int variable = 0; variable < count; ++variable) {
        QRgb colour = inks.dot(variable);
        if (picture.spotlight.dims(variable)) {
            colour =
                blend(inks.theme.background, colour, picture.spotlight.alone ? 0 : dimmedOpacity)
                    .rgb();
        }
        const QPoint cell = (scene.variableAt(variable) - scene.bounds().topLeft()).toPoint();
        pixels[isLattice ? cell.y() * width + cell.x() : variable] = colour;
    }
    return image;
}

void paintLattice(QPainter& painter, const GraphPicture& picture, Medium medium, QImage image) {
    const GraphScene& scene = picture.scene;
    const QPointF corner = scene.bounds().topLeft() - QPointF(0.5, 0.5);
    QRect cells = image.rect();
    if (medium == Medium::Export) {
        cells &= scene
                     .extent(picture.spotlight.alone ? std::span(picture.spotlight.variables)
                                                     : std::span<const int>())
                     .translated(-corner)
                     .toRect();
        // Viewers smooth an enlarged image, which would blur the cells.
        image = image.copy(cells).scaled(
            cells.size() * std::max(1, 1600 / std::max({cells.width(), cells.height(), 1})));
    }
    painter.setRenderHint(QPainter::SmoothPixmapTransform, picture.viewport.scale < 1);
    painter.drawImage(picture.viewport.toScreen(QRectF(cells).translated(corner)), image);
}

void paintDots(QPainter& painter, const GraphPicture& picture, Medium medium,
               const QImage& colours) {
    const auto* pixels = reinterpret_cast<const QRgb*>(colours.constBits());
    const std::vector<int> variables = picture.scene.variablesNear(picture.viewport.visible(0));
    const bool round = medium == Medium::Export || variables.size() <= 2000;
    painter.setRenderHint(QPainter::Antialiasing, round);
    painter.setPen(Qt::NoPen);
    for (const bool onTop : {false, true}) {
        for (const int variable : variables) {
            if (picture.spotlight.hides(variable) ||
                onTop != (picture.standsOut(variable) && !picture.spotlight.dims(variable))) {
                continue;
            }
            const QRectF box = picture.variableBox(variable);
            if (round) {
                painter.setBrush(QColor(pixels[variable]));
                painter.drawEllipse(box);
            } else {
                painter.fillRect(box.toRect(), QColor(pixels[variable]));
            }
        }
    }
}

} // namespace

void paintHeatMap(QPainter& painter, const GraphPicture& picture, const Inks& inks, Medium medium,
                  QImage& colours) {
    if (colours.isNull()) {
        colours = colourVariables(picture, inks);
    }
    painter.setRenderHint(QPainter::Antialiasing, false);
    if (picture.scene.lattice().isEmpty()) {
        paintDots(painter, picture, medium, colours);
    } else {
        paintLattice(painter, picture, medium, colours);
    }
}

} // namespace tightrope::ui
