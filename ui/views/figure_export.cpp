#include "ui/views/figure_export.h"

#include "ui/support/file_dialogs.h"
#include "ui/support/labels.h"

#include <tightrope/core/error.h>
#include <tightrope/io/text/output_file.h>

#include <QBuffer>
#include <QClipboard>
#include <QFileInfo>
#include <QGuiApplication>
#include <QMessageBox>
#include <QPainter>
#include <QPdfWriter>
#include <QRegularExpression>
#include <QSvgGenerator>

namespace tightrope::ui {

namespace {

constexpr int figureDotsPerInch = 96;

void paintFigureOn(QPaintDevice& device, const Figure& figure) {
    QPainter painter(&device);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
    figure.paint(painter);
}

QImage figureImage(const Figure& figure) {
    constexpr int pixelsPerUnit = 3; // Sharp on a projector or in print.
    QImage image(figure.size * pixelsPerUnit, QImage::Format_ARGB32_Premultiplied);
    image.setDevicePixelRatio(pixelsPerUnit);
    image.fill(Qt::white);
    paintFigureOn(image, figure);
    return image;
}

QByteArray encodeFigure(const Figure& figure, const QString& path) {
    const QString suffix = QFileInfo(path).suffix().toLower();
    if (suffix == "csv" && figure.csv) {
        return figure.csv().toUtf8();
    }
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    if (suffix == "svg" && figure.paint) {
        QSvgGenerator svg;
        svg.setOutputDevice(&buffer);
        svg.setResolution(figureDotsPerInch);
        svg.setSize(figure.size);
        svg.setViewBox(QRect({}, figure.size));
        // Qt 6.4 writes the title as it is given, so it must hold no markup.
        svg.setTitle(QString(figure.title).remove(QRegularExpression("[<>&]")));
        svg.setDescription("Made with Tightrope");
        paintFigureOn(svg, figure);
    } else if (suffix == "pdf" && figure.paint) {
        QPdfWriter pdf(&buffer);
        pdf.setTitle(figure.title);
        pdf.setResolution(figureDotsPerInch);
        pdf.setPageSize(QPageSize(QSizeF(figure.size) / figureDotsPerInch, QPageSize::Inch, {},
                                  QPageSize::ExactMatch));
        pdf.setPageMargins({});
        paintFigureOn(pdf, figure);
    } else if (suffix == "png" && figure.paint) {
        figureImage(figure).save(&buffer, "PNG");
    } else {
        throw Error(path.toStdString(), 0,
                    "this cannot be exported as \"." + suffix.toStdString() + '"');
    }
    return buffer.data();
}

} // namespace

void exportFigure(const Figure& figure, const QString& path) {
    const QByteArray bytes = encodeFigure(figure, path);
    writeFile(toPath(path), std::string_view(bytes.constData(), bytes.size()));
}

void askToExportFigure(QWidget* parent, const Figure& figure) {
    QStringList filters;
    if (figure.paint) {
        filters = {"SVG drawing (*.svg)", "PDF document (*.pdf)", "PNG image (*.png)"};
    }
    if (figure.csv) {
        filters.append("The numbers as CSV (*.csv)");
    }
    const QString name = figure.title.toLower().replace(
        QRegularExpression("\\W+", QRegularExpression::UseUnicodePropertiesOption), "-");
    askForFileToWrite(parent, "Export", filters, name, [parent, figure](const QString& path) {
        try {
            exportFigure(figure, path);
        } catch (const Error& error) {
            auto* box = new QMessageBox(QMessageBox::Warning, "Export failed",
                                        QString::fromUtf8(error.what()), QMessageBox::Ok, parent);
            box->setAttribute(Qt::WA_DeleteOnClose);
            box->setTextFormat(Qt::PlainText);
            box->open();
        }
    });
}

void copyFigureToClipboard(const Figure& figure) {
    QGuiApplication::clipboard()->setImage(figureImage(figure));
}

} // namespace tightrope::ui
