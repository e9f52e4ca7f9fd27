#include "ui/views/drawings/image_drawings.h"

#include "ui/support/labels.h"
#include "ui/support/theme.h"

#include <QPainter>

#include <algorithm>
#include <cmath>

namespace tightrope::ui {

namespace {

struct PixelImage {
    QString caption;
    int width = 1;
    std::vector<QColor> pixels;
    Assignment labels; ///< If given, regions are outlined, so that they show without colour.
    std::vector<int> dotted;
    std::vector<int> crossed;
};

QColor labelColour(int label) {
    return label < 0 ? QColor(Qt::gray) : printTheme().series(label);
}

PixelImage inputImage(const Example& example) {
    PixelImage image{Tr::tr("Image"), example.gridWidth};
    for (int node = 0; node < example.nodes.size(); ++node) {
        std::array<float, 3> rgb{};
        for (const Feature& feature : example.nodes[node]) {
            if (feature.column < 3) {
                rgb[feature.column] = std::clamp(static_cast<float>(feature.value), 0.0F, 1.0F);
            }
        }
        image.pixels.push_back(QColor::fromRgbF(rgb[0], rgb[1], rgb[2]));
    }
    return image;
}

PixelImage labelImage(QString caption, int width, const Assignment& labels) {
    PixelImage image{std::move(caption), width, {}, labels};
    std::ranges::transform(labels, std::back_inserter(image.pixels), labelColour);
    return image;
}

void paintPixels(QPainter& painter, const PixelImage& image, QRectF box, const Theme& colours) {
    const double line = image.caption.isEmpty() ? 0 : painter.fontMetrics().height() + 2;
    const int count = static_cast<int>(image.pixels.size());
    const int height = (count + image.width - 1) / image.width;
    // Multiples of a power of two add up exactly, so neighbouring cells leave no seam.
    const auto exact = [](double length) { return std::floor(length * 1024) / 1024; };
    const double side = exact(std::min(box.width() / image.width, (box.height() - line) / height));
    painter.setPen(colours.ink(0.85));
    painter.drawText(box, Qt::AlignHCenter | Qt::AlignTop, image.caption);
    const QPointF corner(exact(box.center().x() - side * image.width / 2), exact(box.top() + line));
    const auto cell = [&](int pixel) {
        const QPointF place = QPoint(pixel % image.width, pixel / image.width);
        return QRectF(corner + side * place, QSizeF(side, side));
    };
    painter.setRenderHint(QPainter::Antialiasing, false);
    for (int pixel = 0; pixel < count; ++pixel) {
        painter.fillRect(cell(pixel), image.pixels[pixel]);
    }
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(Qt::white, std::min(1.5, side / 6)));
    for (int pixel = 0; pixel < std::ssize(image.labels); ++pixel) {
        if (pixel % image.width > 0 && image.labels[pixel] != image.labels[pixel - 1]) {
            painter.drawLine(cell(pixel).topLeft(), cell(pixel).bottomLeft());
        }
        if (pixel >= image.width && image.labels[pixel] != image.labels[pixel - image.width]) {
            painter.drawLine(cell(pixel).topLeft(), cell(pixel).topRight());
        }
    }
    painter.setPen(QPen(Qt::black, std::min(2.0, side / 7)));
    painter.setBrush(Qt::black);
    for (const int pixel : image.dotted) {
        painter.drawEllipse(cell(pixel).center(), side / 8, side / 8);
    }
    for (const int pixel : image.crossed) {
        const QRectF cross = cell(pixel).adjusted(side / 4, side / 4, -side / 4, -side / 4);
        painter.drawLine(cross.topLeft(), cross.bottomRight());
        painter.drawLine(cross.topRight(), cross.bottomLeft());
    }
}

/// The images in a grid, over a key to the labels.
Picture::Drawing imageGrid(std::vector<PixelImage> images, int columns, QStringList labels) {
    return [images = std::move(images), columns, labels = std::move(labels)](
               QPainter& painter, const QRectF& area, const Theme& colours) {
        const double line = painter.fontMetrics().height();
        std::vector<QPointF> key; // Where each label's entry begins.
        QPointF next;
        for (const QString& label : labels) {
            const double width = line + painter.fontMetrics().horizontalAdvance(label);
            next = next.x() > 0 && next.x() + width > area.width() ? QPointF(0, next.y() + line)
                                                                   : next;
            key.push_back(next);
            next.rx() += width + line;
        }
        const bool keyFits = next.y() < area.height() / 3;
        const double keyTop = area.bottom() - (keyFits ? next.y() + line : 0);
        const int rows = (static_cast<int>(images.size()) + columns - 1) / columns;
        const QSizeF each(area.width() / columns, (keyTop - area.top()) / std::max(1, rows));
        for (int index = 0; index < std::ssize(images); ++index) {
            const QPointF place = QPoint(index % columns, index / columns);
            const QPointF corner(place.x() * each.width(), place.y() * each.height());
            paintPixels(painter, images[index],
                        QRectF(area.topLeft() + corner, each).adjusted(3, 0, -3, -6), colours);
        }
        painter.setPen(colours.ink(0.85));
        for (int label = 0; keyFits && label < labels.size(); ++label) {
            const QPointF at = key[label] + QPointF(area.left(), keyTop);
            painter.fillRect(QRectF(at.x(), at.y() + 2, line - 4, line - 4), labelColour(label));
            painter.drawText(at + QPointF(line, painter.fontMetrics().ascent()), labels[label]);
        }
        return keyFits;
    };
}

} // namespace

bool hasColourImages(std::string_view generator) {
    return generator.starts_with("segmentation");
}

Picture::Drawing imageSampleDrawing(const Dataset& data, bool coloured) {
    std::vector<PixelImage> images;
    std::vector<PixelImage> truths;
    for (const Example& example : std::span(data.examples).first(std::min(6, data.size()))) {
        if (example.gridWidth > 0 && !example.labels.empty()) {
            truths.push_back(labelImage(Tr::tr("Truth"), example.gridWidth, example.labels));
            if (coloured) {
                images.push_back(inputImage(example));
            }
        }
    }
    images.insert(images.end(), truths.begin(), truths.end());
    QStringList labels;
    std::ranges::transform(data.labelNames, std::back_inserter(labels), toQt);
    return imageGrid(std::move(images), std::max(1, static_cast<int>(truths.size())), labels);
}

Picture::Drawing solvedImageDrawing(const Example& example, bool coloured,
                                    const ExampleModel& model, const Marginals& marginals) {
    if (marginals.empty()) {
        return imageGrid({}, 1, {});
    }
    const FactorGraph& graph = model.graph;
    const Coordinates coordinates({graph.stateCounts().begin(), graph.stateCounts().end()}, {});
    const Assignment rounding = largestMarginals(coordinates, marginals);
    PixelImage relaxed{{}, model.gridWidth};
    PixelImage rounded = labelImage({}, model.gridWidth, rounding);
    std::size_t start = 0;
    for (int pixel = 0; pixel < graph.variableCount(); ++pixel) {
        const auto shares = std::span(marginals).subspan(start, graph.states(pixel));
        start += shares.size();
        std::array<double, 3> rgb{};
        for (int state = 0; state < std::ssize(shares); ++state) {
            const QColor colour = labelColour(state);
            rgb = {rgb[0] + shares[state] * colour.red(), rgb[1] + shares[state] * colour.green(),
                   rgb[2] + shares[state] * colour.blue()};
        }
        relaxed.pixels.emplace_back(qRound(rgb[0]), qRound(rgb[1]), qRound(rgb[2]));
        if (fractionality(shares) > integralTolerance) {
            relaxed.dotted.push_back(pixel);
        }
        if (!model.truth.empty() && model.truth[pixel] != rounding[pixel]) {
            rounded.crossed.push_back(pixel);
        }
    }
    relaxed.caption = Tr::tr("Relaxed: %1 fractional (•)").arg(relaxed.dotted.size());
    rounded.caption = model.truth.empty()
                          ? Tr::tr("Rounded")
                          : Tr::tr("Rounded: %1 wrong (×)").arg(rounded.crossed.size());
    std::vector<PixelImage> images;
    if (coloured) {
        images.push_back(inputImage(example));
    }
    if (!model.truth.empty()) {
        images.push_back(labelImage(Tr::tr("Truth"), model.gridWidth, model.truth));
    }
    images.insert(images.end(), {relaxed, rounded});
    QStringList labels;
    for (int state = 0; state < graph.states(0); ++state) {
        labels.append(toQt(graph.stateName(0, state)));
    }
    return imageGrid(std::move(images), 2, labels);
}

} // namespace tightrope::ui
