#include "ui/views/exportable.h"

#include "ui/support/file_dialogs.h"
#include "ui/support/labels.h"

#include <tightrope/core/error.h>
#include <tightrope/io/text/output_file.h>

#include <QBuffer>
#include <QClipboard>
#include <QFileInfo>
#include <QGuiApplication>
#include <QMenu>
#include <QMessageBox>
#include <QPainter>
#include <QPdfWriter>
#include <QRegularExpression>
#include <QSvgGenerator>

namespace tightrope::ui {

namespace {

constexpr int exportDotsPerInch = 96;

void paintOn(QPaintDevice& device, const Exportable& item) {
    QPainter painter(&device);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
    item.paint(painter);
}

QImage imageOf(const Exportable& item) {
    constexpr int pixelsPerUnit = 3; // Sharp on a projector or in print.
    QImage image(item.size * pixelsPerUnit, QImage::Format_ARGB32_Premultiplied);
    image.setDevicePixelRatio(pixelsPerUnit);
    image.fill(Qt::white);
    paintOn(image, item);
    return image;
}

QByteArray encoded(const Exportable& item, const QString& path) {
    const QString suffix = QFileInfo(path).suffix().toLower();
    if (suffix == "csv" && item.csv) {
        return item.csv().toUtf8();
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
        imageOf(item).save(&buffer, "PNG");
    } else {
        throw Error(path.toStdString(), 0,
                    "this cannot be exported as \"." + suffix.toStdString() + '"');
    }
    return buffer.data();
}

} // namespace

Exportable tiled(const QString& title, const std::vector<Exportable>& parts, int columns) {
    QSize each;
    for (const Exportable& part : parts) {
        each = each.expandedTo(part.size);
    }
    const int rows = (static_cast<int>(parts.size()) + columns - 1) / columns;
    const auto paint = [parts, each, columns](QPainter& painter) {
        for (int index = 0; index < std::ssize(parts); ++index) {
            painter.save();
            painter.translate(index % columns * each.width(), index / columns * each.height());
            painter.setClipRect(QRect({}, each));
            parts[index].paint(painter);
            painter.restore();
        }
    };
    return {title,
            {each.width() * columns, each.height() * rows},
            paint,
            parts.empty() ? nullptr : parts[0].csv};
}

void exportTo(const Exportable& item, const QString& path) {
    const QByteArray bytes = encoded(item, path);
    writeFile(toPath(path), std::string_view(bytes.constData(), bytes.size()));
}

void askToExport(QWidget* parent, const Exportable& item) {
    if (!item.paint && !item.csv) {
        QMessageBox::information(parent, Tr::tr("Export"),
                                 Tr::tr("There is nothing to export yet."));
        return;
    }
    QStringList filters;
    if (item.paint) {
        filters = {Tr::tr("SVG drawing (*.svg)"), Tr::tr("PDF document (*.pdf)"),
                   Tr::tr("PNG image (*.png)")};
    }
    if (item.csv) {
        filters.append(Tr::tr("The numbers as CSV (*.csv)"));
    }
    const QString name = item.title.toLower().replace(
        QRegularExpression("\\W+", QRegularExpression::UseUnicodePropertiesOption), "-");
    askForFileToWrite(parent, Tr::tr("Export"), filters, name, [parent, item](const QString& path) {
        try {
            exportTo(item, path);
        } catch (const Error& error) {
            auto* box = new QMessageBox(QMessageBox::Warning, Tr::tr("Export failed"),
                                        QString::fromUtf8(error.what()), QMessageBox::Ok, parent);
            box->setAttribute(Qt::WA_DeleteOnClose);
            box->setTextFormat(Qt::PlainText);
            box->open();
        }
    });
}

void addExportActions(QMenu& menu, QWidget* parent, const Exportable& item) {
    if (item.paint) {
        menu.addAction(Tr::tr("Copy as &Image"), parent,
                       [item] { QGuiApplication::clipboard()->setImage(imageOf(item)); });
    }
    if (item.paint || item.csv) {
        menu.addAction(Tr::tr("&Export…"), parent, [parent, item] { askToExport(parent, item); });
    }
}

} // namespace tightrope::ui
