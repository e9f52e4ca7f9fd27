#include "ui/views/exportable.h"

#include "ui/support/labels.h"
#include "ui/support/theme.h"
#include "ui/views/canvas/lettering.h"

#include <tightrope/core/error.h>
#include <tightrope/io/text/output_file.h>

#include <QBuffer>
#include <QFileInfo>
#include <QPainter>
#include <QPdfWriter>
#include <QPicture>
#include <QRegularExpression>
#include <QSvgGenerator>

#include <cmath>

namespace tightrope::ui {

namespace {

void paintOn(QPaintDevice& device, const Exportable& item, double scale = 1) {
    QPainter painter(&device);
    painter.scale(scale, scale);
    painter.fillRect(QRect({}, item.size), printTheme().background);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
    item.paint(painter);
}

QByteArray encoded(const Exportable& item, const QString& path) {
    const QString suffix = QFileInfo(path).suffix().toLower();
    if (suffix == "csv" && item.csv) {
        return item.csv().toUtf8();
    }
    if ((suffix == "md" || suffix == "tex") && item.table) {
        return QByteArray::fromStdString(tableWriterFor(toPath(path))(item.table()));
    }
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    if (suffix == "svg" && item.paint) {
        QSvgGenerator svg;
        svg.setOutputDevice(&buffer);
        svg.setResolution(exportDotsPerInch);
        svg.setSize(item.size);
        svg.setViewBox(QRect({}, item.size));
        // Qt 6.4 writes the title as it is given, so it must hold no markup.
        svg.setTitle(QString(item.title).remove(QRegularExpression("[<>&]")));
        svg.setDescription(Tr::tr("Made with Tightrope"));
        paintOn(svg, item);
    } else if (suffix == "pdf" && item.paint) {
        QPdfWriter pdf(&buffer);
        pdf.setTitle(item.title);
        pdf.setResolution(exportDotsPerInch);
        pdf.setPageSize(QPageSize(QSizeF(item.size) / exportDotsPerInch, QPageSize::Inch, {},
                                  QPageSize::ExactMatch));
        pdf.setPageMargins({});
        paintOn(pdf, item);
    } else if (suffix == "png" && item.paint) {
        printImageOf(item).save(&buffer, "PNG");
    } else {
        throw Error(path.toStdString(), 0,
                    "this cannot be exported as \"." + suffix.toStdString() + '"');
    }
    return buffer.data();
}

} // namespace

std::function<void(QPainter&)> recorded(const std::function<void(QPainter&)>& paint) {
    QPicture recording;
    QPainter recorder(&recording);
    recorder.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
    paint(recorder);
    recorder.end();
    return [bytes = QByteArray(recording.data(), recording.size())](QPainter& painter) {
        QPicture copy; // Playing changes a picture, so threads cannot share one.
        copy.setData(bytes.constData(), bytes.size());
        painter.save();
        // Undoes the scaling that playing applies for the device's resolution.
        painter.scale(1.0 * copy.logicalDpiX() / painter.device()->logicalDpiX(),
                      1.0 * copy.logicalDpiY() / painter.device()->logicalDpiY());
        copy.play(&painter);
        painter.restore();
    };
}

Exportable tiled(const QString& title, const std::vector<Exportable>& parts, int columns) {
    QSize each;
    for (const Exportable& part : parts) {
        each = each.expandedTo(part.size);
    }
    const int rows = (static_cast<int>(parts.size()) + columns - 1) / columns;
    const auto paint = [parts, each, columns](QPainter& painter) {
        for (int index = 0; index < std::ssize(parts); ++index) {
            painter.save();
            painter.translate(
                QPoint(index % columns * each.width(), index / columns * each.height()));
            parts[index].paint(painter);
            painter.restore();
        }
    };
    return {title,
            {each.width() * columns, each.height() * rows},
            paint,
            parts.empty() ? nullptr : parts[0].csv};
}

Exportable annotated(Exportable item, const QString& caption) {
    constexpr int margin = 10;
    constexpr int narrowest = 420;
    item.notes.push_back({{}, [caption] { return caption.simplified(); }});
    const int width = std::max(item.size.width(), narrowest);
    // A wide figure is usually shown reduced, so its notes grow with it.
    const double em = std::floor(std::max(13.0, width / 75.0));
    std::vector<TextBlock> paragraphs;
    double height = 0;
    for (const FigureNote& note : std::exchange(item.notes, {})) {
        if (const QString text = item.paint ? note.text() : QString(); !text.isEmpty()) {
            paragraphs.emplace_back(text, note.bold, (width - 2 * margin) / em);
            height += em * (paragraphs.back().height() + 0.4);
        }
    }
    if (paragraphs.empty()) {
        return item;
    }
    item.paint = [paint = item.paint, size = item.size, paragraphs, width, em](QPainter& painter) {
        painter.save();
        painter.translate((width - size.width()) / 2.0, 0);
        paint(painter);
        painter.restore();
        painter.setPen(printTheme().text);
        QRectF box(margin, size.height(), width - 2 * margin, 0);
        for (const TextBlock& paragraph : paragraphs) {
            box = {box.bottomLeft(), QSizeF(box.width(), em * (paragraph.height() + 0.4))};
            paragraph.draw(painter, box, em, Qt::AlignLeft);
        }
    };
    item.size = {width, item.size.height() + qCeil(height) + margin};
    return item;
}

Exportable scaledToWidth(Exportable item, int width) {
    const double scale = static_cast<double>(width) / item.size.width();
    item.size = {width, qCeil(scale * item.size.height())};
    item.paint = [paint = item.paint, scale](QPainter& painter) {
        painter.scale(scale, scale);
        paint(painter);
    };
    return item;
}

QImage imageOf(const Exportable& item, double pixelsPerUnit) {
    constexpr double inchesPerMetre = 100 / 2.54;
    QImage image((item.size * pixelsPerUnit).expandedTo({1, 1}),
                 QImage::Format_ARGB32_Premultiplied);
    if (image.isNull()) {
        throw std::bad_alloc();
    }
    const auto setResolution = [&image](double dotsPerInch) {
        image.setDotsPerMeterX(qRound(dotsPerInch * inchesPerMetre));
        image.setDotsPerMeterY(qRound(dotsPerInch * inchesPerMetre));
    };
    image.fill(printTheme().background);
    setResolution(exportDotsPerInch); // Fonts in points follow it, and the painter enlarges them.
    paintOn(image, item, pixelsPerUnit);
    setResolution(exportDotsPerInch * pixelsPerUnit);
    image.setDevicePixelRatio(pixelsPerUnit);
    return image;
}

QImage printImageOf(const Exportable& item) {
    constexpr double mostPixels = 64e6;
    constexpr double longestSide = 32'000; // QPainter draws no farther.
    const QSizeF size = item.size;
    const double pixelsPerUnit =
        std::floor(std::min({3.0, std::sqrt(mostPixels / (size.width() * size.height())),
                             longestSide / std::max(size.width(), size.height())}));
    if (pixelsPerUnit < 1) {
        throw Error("this figure is too large for an image of 64 million pixels; export it as SVG "
                    "or PDF, or export a part of it");
    }
    return imageOf(item, pixelsPerUnit);
}

bool exportTo(const Exportable& item, const QString& path, const RunControl& control) {
    const QByteArray bytes = control.shouldStop() ? QByteArray() : encoded(item, path);
    if (control.shouldStop()) {
        return false;
    }
    writeFile(toPath(path), std::string_view(bytes.constData(), bytes.size()));
    return true;
}

} // namespace tightrope::ui
