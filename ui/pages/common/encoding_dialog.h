#pragma once

#include "ui/jobs/job_runner.h"

#include <QPlainTextEdit>

namespace tightrope::ui {

/// A few lines of a file as some encoding reads them, from the first line that is not UTF-8.
class TextPreview : public QPlainTextEdit {
public:
    TextPreview();
    void showFile(const QString& path, const std::string& encoding);

private:
    JobRunner job_;
};

/// Gets iconv's name for the encoding, which is empty for UTF-8.
using EncodingChosen = std::function<void(const std::string& encoding)>;

/// Lets the user try encodings on a preview of the file. It returns at once.
void askForEncoding(QWidget* parent, const QString& path, const std::string& current,
                    const EncodingChosen& chosen);

/// For a handler of JobRunner::failed(): the file that could not be decoded, if that was the cause.
std::optional<QString> undecodedFile(const JobRunner& job);

} // namespace tightrope::ui
