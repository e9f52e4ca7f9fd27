#include "ui/pages/common/file_field.h"

#include "ui/support/file_dialogs.h"

#include <QFileInfo>

namespace tightrope::ui {

FileField::FileField(const QString& purpose, QWidget* parent) : QWidget(parent) {
    QPushButton* button = pushButton(Tr::tr("Browse…"), {}, this, [this, purpose] {
        askForFileToOpen(this, purpose, {FileKind::Dataset},
                         [this](const QString& chosen) { setPath(chosen); });
    });
    button->setAccessibleName(Tr::tr("Browse for %1").arg(purpose.toLower()));
    line_->setAccessibleName(purpose);
    setObjectName(purpose);
    setFocusProxy(line_);
    setLayout(inset(across({{line_, 1}, button})));
    connect(line_, &QLineEdit::editingFinished, this, &FileField::announce);
    connect(line_, &QLineEdit::textEdited, this, [this] {
        if (QFileInfo(path()).isFile()) {
            announce();
        }
    });
}

QString FileField::path() const {
    return line_->text().trimmed();
}

void FileField::setPath(const QString& path) {
    line_->setText(path);
    announced_ = this->path();
    emit changed();
}

void FileField::announce() {
    if (path() != announced_) {
        announced_ = path();
        emit changed();
    }
}

QString withFieldNames(QString message) {
    for (const auto& [flag, field] :
         {std::pair("--labels", Tr::tr("Labels")), std::pair("--ignore", Tr::tr("Ignore")),
          std::pair("--keep", Tr::tr("Keep")), std::pair("--word-column", Tr::tr("Word column")),
          std::pair("--label-column", Tr::tr("Label column")),
          std::pair("--encoding", Tr::tr("Encoding"))}) {
        message.replace(flag, QString("“%1”").arg(field));
    }
    return message;
}

} // namespace tightrope::ui
