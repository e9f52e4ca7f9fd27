#include "ui/pages/common/file_field.h"

#include "ui/support/file_dialogs.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QLineEdit>
#include <QPushButton>

namespace tightrope::ui {

FileField::FileField(const QString& purpose, QWidget* parent)
    : QWidget(parent), line_(new QLineEdit) {
    auto* button = new QPushButton("Browse…");
    button->setAutoDefault(false);
    button->setAccessibleName("Browse for " + purpose.toLower());
    line_->setAccessibleName(purpose);
    setObjectName(purpose);
    setFocusProxy(line_);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(line_, 1);
    layout->addWidget(button);
    connect(button, &QPushButton::clicked, this, [this, purpose] {
        askForFileToOpen(this, purpose, {FileKind::Dataset},
                         [this](const QString& chosen) { setPath(chosen); });
    });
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
         {std::pair("--labels", "Labels"), std::pair("--ignore", "Ignore"),
          std::pair("--keep", "Keep"), std::pair("--word-column", "Word column"),
          std::pair("--label-column", "Label column"), std::pair("--encoding", "Encoding")}) {
        message.replace(flag, QString("“%1”").arg(field));
    }
    return message;
}

} // namespace tightrope::ui
