#include "ui/pages/common/encoding_dialog.h"

#include "ui/support/controls.h"

#include <tightrope/core/terminal_text.h>
#include <tightrope/io/any_file.h>
#include <tightrope/io/text/encoding.h>

#include <QFileInfo>

namespace tightrope::ui {

TextPreview::TextPreview() {
    setAccessibleName(Tr::tr("Lines of the file"));
    setReadOnly(true);
    setTabChangesFocus(true);
    setLineWrapMode(NoWrap);
    setTabStopDistance(4 * fontMetrics().height());
    connect(&job_, &JobRunner::failed, this, &QPlainTextEdit::setPlainText);
}

void TextPreview::showFile(const QString& path, const std::string& encoding) {
    job_.start(
        {},
        [file = toPath(path), encoding](const JobContext& job) {
            std::string lines = previewEncoding(file, encoding, job.control);
            std::erase(lines, '\r');
            return QString::fromStdString(printable(lines, "\n\t"));
        },
        [this](const QString& lines) { setPlainText(lines); });
}

void askForEncoding(QWidget* parent, const QString& path, const std::string& current,
                    const EncodingChosen& chosen) {
    auto* dialog = new QDialog(parent);
    dialog->setObjectName("encodingDialog");
    dialog->setWindowTitle(Tr::tr("Choose an encoding"));
    dialog->resize(620, 400);
    QComboBox* names = choiceBox(Tr::tr("Encoding"));
    names->setEditable(true);
    names->setMaxVisibleItems(20);
    QObject::connect(names->lineEdit(), &QLineEdit::returnPressed, dialog, &QDialog::accept);
    names->addItems({"UTF-8", Tr::tr("windows-1252  Western European"),
                     Tr::tr("windows-1250  Central European"), Tr::tr("windows-1251  Cyrillic"),
                     Tr::tr("KOI8-R  Cyrillic"), Tr::tr("windows-1253  Greek"),
                     Tr::tr("windows-1254  Turkish"), Tr::tr("windows-1255  Hebrew"),
                     Tr::tr("windows-1256  Arabic"), Tr::tr("windows-1257  Baltic"),
                     Tr::tr("windows-874  Thai"), Tr::tr("macintosh  Western European"),
                     Tr::tr("GB18030  Simplified Chinese"), Tr::tr("Big5  Traditional Chinese"),
                     Tr::tr("CP932  Japanese (Shift JIS)"), Tr::tr("EUC-JP  Japanese"),
                     Tr::tr("CP949  Korean"), "UTF-16LE", "UTF-16BE"});
    names->setEditText(current.empty() ? "UTF-8" : toQt(current));
    const auto encoding = [names] {
        const QString name = names->currentText().trimmed().section(' ', 0, 0);
        return name == "UTF-8" ? "" : name.toStdString();
    };
    auto* preview = new TextPreview;
    QLabel* advice = plainLabel(
        Tr::tr(
            "Which encoding is %1 in? Choose the one in which these lines read correctly, or type "
            "the name of another. The sign \ufffd stands for a byte that the encoding cannot read.")
            .arg(QFileInfo(path).fileName()));
    advice->setWordWrap(true);
    dialog->setLayout(
        down({advice, names, {preview, 1}, dialogButtons(*dialog, Tr::tr("Use this encoding"))}));
    QObject::connect(names, &QComboBox::currentTextChanged, preview,
                     [=] { preview->showFile(path, encoding()); });
    QObject::connect(
        dialog, &QDialog::accepted, parent, [=] { chosen(encoding()); }, Qt::SingleShotConnection);
    preview->showFile(path, current);
    dialog->open();
}

std::optional<QString> undecodedFile(const JobRunner& job) {
    const std::optional<EncodingError> error = job.failure<EncodingError>();
    return error ? std::optional(fromPath(error->file())) : std::nullopt;
}

} // namespace tightrope::ui
