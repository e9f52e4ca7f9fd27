#include "ui/support/labels.h"

#include <tightrope/core/terminal_text.h>

#include <QFile>
#include <QLabel>
#include <QPainter>
#include <QStringList>

namespace tightrope::ui {

QString toQt(std::string_view text) {
    return QString::fromStdString(printable(text));
}

std::filesystem::path toPath(const QString& path) {
    return QFile::encodeName(path).toStdString();
}

QString fromPath(const std::filesystem::path& path) {
    return QFile::decodeName(path.c_str());
}

QLabel* plainLabel(const QString& text) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    return label;
}

QLabel* headingLabel(const QString& text, double scale) {
    QLabel* label = plainLabel(text);
    QFont font = label->font();
    font.setBold(true);
    font.setPointSizeF(font.pointSizeF() * scale);
    label->setFont(font);
    return label;
}

QLabel* elidingLabel() {
    class Eliding : public QLabel {
        void paintEvent(QPaintEvent* /*event*/) override {
            QPainter(this).drawText(rect(), Qt::AlignVCenter | Qt::TextSingleLine,
                                    fontMetrics().elidedText(text(), Qt::ElideRight, width()));
        }
    };
    auto* label = new Eliding;
    label->setTextFormat(Qt::PlainText);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    return label;
}

QLabel* hintLabel(const QString& text) {
    QLabel* label = plainLabel(text);
    label->setWordWrap(true);
    label->setForegroundRole(QPalette::PlaceholderText);
    return label;
}

QString plainToolTip(const QString& text) {
    return "<qt>" + text.toHtmlEscaped().replace('\n', "<br>") + "</qt>";
}

QString withoutMnemonics(QString text) {
    return text.replace('&', "&&");
}

QString listWarnings(const std::vector<std::string>& warnings, std::size_t listed) {
    QStringList lines;
    for (std::size_t index = 0; index < std::min(listed, warnings.size()); ++index) {
        lines.append("⚠ " + toQt(warnings[index]));
    }
    if (warnings.size() > listed) {
        lines.append(QString("… and %1 more").arg(warnings.size() - listed));
    }
    return lines.join('\n');
}

} // namespace tightrope::ui
