#include "ui/views/export_dialog.h"

#include "ui/jobs/job_runner.h"
#include "ui/support/controls.h"
#include "ui/support/file_dialogs.h"

#include <QClipboard>
#include <QFileInfo>
#include <QGuiApplication>
#include <QMenu>
#include <QMessageBox>
#include <QRegularExpression>
#include <QScrollArea>
#include <QStatusTipEvent>

#include <cmath>

namespace tightrope::ui {
namespace {

constexpr double unitsPerCentimetre = exportDotsPerInch / 2.54;

/// It belongs to the window, so it goes on when the page is closed. The window reports a failure.
JobRunner& exportJob(QWidget* parent) {
    auto* job = new JobRunner(parent->window());
    QObject::connect(job, &JobRunner::busyChanged, job, [job](bool busy) {
        if (!busy) {
            job->deleteLater();
        }
    });
    return *job;
}

/// What the dialog asks for.
struct FigureOrder {
    Exportable item;
    QString caption;
    int width = 0; ///< 0 keeps the figure's own.

    Exportable made() const {
        const Exportable whole = annotated(item, caption);
        return width > 0 ? scaledToWidth(whole, width) : whole;
    }
};

void askWhereToExport(QWidget* parent, const FigureOrder& order) {
    QStringList filters;
    if (order.item.paint) {
        filters = {Tr::tr("SVG drawing (*.svg)"), Tr::tr("PDF document (*.pdf)"),
                   Tr::tr("PNG image (*.png)")};
    }
    if (order.item.csv) {
        filters.append(Tr::tr("The numbers as CSV (*.csv)"));
    }
    if (order.item.table) {
        filters << Tr::tr("Markdown table (*.md)") << Tr::tr("LaTeX table (*.tex)");
    }
    const QString name = order.item.title.toLower().replace(
        QRegularExpression("\\W+", QRegularExpression::UseUnicodePropertiesOption), "-");
    askForFileToWrite(parent, Tr::tr("Export"), filters, name, [=](const QString& path) {
        exportJob(parent).start(
            Tr::tr("Writing %1").arg(QFileInfo(path).fileName()),
            [order, path](const JobContext& job) {
                return exportTo(order.made(), path, job.control);
            },
            [window = parent->window(), path](bool written) {
                QStatusTipEvent news(written ? Tr::tr("Wrote %1").arg(path)
                                             : Tr::tr("Stopped, so %1 was not written").arg(path));
                QCoreApplication::sendEvent(window, &news);
            });
    });
}

class ExportDialog : public QDialog {
public:
    ExportDialog(QWidget* parent, Exportable item) : QDialog(parent), item_(std::move(item)) {
        setWindowTitle(Tr::tr("Export"));
        setObjectName("exportDialog");
        setAttribute(Qt::WA_DeleteOnClose);
        preview_->setAccessibleName(Tr::tr("Preview"));
        preview_->setAlignment(Qt::AlignCenter);
        auto* scroller = new QScrollArea;
        scroller->setAccessibleName(Tr::tr("The figure at its final size"));
        scroller->setBackgroundRole(QPalette::Mid);
        scroller->setWidgetResizable(true);
        scroller->setWidget(preview_);
        setLayout(down(
            {{scroller, 1}, makeForm(), dialogButtons(*this, Tr::tr("Export…"), [this, parent] {
                 accept();
                 askWhereToExport(parent, order());
             })}));
        resize(QSize(1000, 760).boundedTo(parent->window()->size() * 0.92));
        connect(&job_, &JobRunner::failed, preview_, &QLabel::setText);
        renewPreview();
    }

private:
    QFormLayout* makeForm() {
        auto* form = new QFormLayout;
        if (!item_.notes.empty()) {
            auto* choices = new QHBoxLayout;
            for (const FigureNote& note : item_.notes) {
                included_.push_back(new QCheckBox(note.name));
                included_.back()->setChecked(true);
                choices->addWidget(included_.back());
                connect(included_.back(), &QCheckBox::toggled, this, &ExportDialog::renewPreview);
            }
            choices->addStretch();
            form->addRow(Tr::tr("Include"), choices);
        }
        caption_->setAccessibleName(Tr::tr("Caption"));
        form->addRow(Tr::tr("&Caption"), caption_);
        width_->setSuffix(Tr::tr(" cm"));
        width_->setDecimals(1);
        width_->setSpecialValueText(Tr::tr("as drawn"));
        form->addRow(Tr::tr("Width"), across({width_, {size_, 1}}));
        connect(caption_, &QLineEdit::textChanged, this, &ExportDialog::renewPreview);
        connect(width_, &QDoubleSpinBox::valueChanged, this, &ExportDialog::renewPreview);
        return form;
    }

    FigureOrder order() const {
        FigureOrder order{item_, caption_->text(), qRound(width_->value() * unitsPerCentimetre)};
        order.item.notes.clear();
        for (std::size_t index = 0; index < included_.size(); ++index) {
            if (included_[index]->isChecked()) {
                order.item.notes.push_back(item_.notes[index]);
            }
        }
        return order;
    }

    void renewPreview() {
        job_.start(
            {},
            [order = order(), sharpness = devicePixelRatioF()](const JobContext&) {
                constexpr double mostPixels = 16e6;
                const Exportable figure = order.made();
                const double area = 1.0 * figure.size.width() * figure.size.height();
                const double ratio = std::min(sharpness, std::sqrt(mostPixels / area));
                return std::pair(imageOf(figure, ratio), figure.size);
            },
            [this](std::pair<QImage, QSize> drawn) {
                preview_->setPixmap(QPixmap::fromImage(std::move(drawn.first)));
                size_->setText(Tr::tr("%1 by %2 cm, as shown above.")
                                   .arg(drawn.second.width() / unitsPerCentimetre, 0, 'f', 1)
                                   .arg(drawn.second.height() / unitsPerCentimetre, 0, 'f', 1));
            });
    }

    Exportable item_;
    QLabel* preview_ = plainLabel(Tr::tr("Drawing…"));
    std::vector<QCheckBox*> included_;
    QLineEdit* caption_ = new QLineEdit;
    QDoubleSpinBox* width_ = decimalBox(Tr::tr("Width"), 0, 200, 0);
    QLabel* size_ = hintLabel();
    JobRunner job_;
};

} // namespace

void askToExport(QWidget* parent, const Exportable& item) {
    if (item.paint) {
        (new ExportDialog(parent, item))->open();
    } else if (item.csv) {
        askWhereToExport(parent, {item});
    } else {
        QMessageBox::information(parent, Tr::tr("Export"),
                                 Tr::tr("There is nothing to export yet."));
    }
}

void addExportActions(QMenu& menu, QWidget* parent, const Exportable& item) {
    if (item.paint) {
        menu.addAction(Tr::tr("Copy as &Image"), parent, [parent, item] {
            exportJob(parent).start(
                Tr::tr("Copying the image"),
                [item](const JobContext&) { return printImageOf(item); },
                [](const QImage& image) { QGuiApplication::clipboard()->setImage(image); });
        });
    }
    if (item.paint || item.csv) {
        menu.addAction(Tr::tr("&Export…"), parent, [parent, item] { askToExport(parent, item); });
    }
}

} // namespace tightrope::ui
