#include "ui/support/labels.h"

#include <tightrope/core/terminal_text.h>

#include <QFile>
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

QFont boldFont(QFont font, double scale) {
    font.setBold(true);
    if (scale != 1) {
        font.setPointSizeF(font.pointSizeF() * scale);
    }
    return font;
}

QLabel* plainLabel(const QString& text) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    return label;
}

QLabel* headingLabel(const QString& text, double scale) {
    QLabel* label = plainLabel(text);
    label->setFont(boldFont(label->font(), scale));
    return label;
}

QLabel* wrappingLabel(std::optional<double> scale) {
    class Wrapping : public QLabel {
        /// How the text wraps at a width, and the height that it then takes.
        std::pair<int, int> wrapped(int width) const {
            const auto box = [&](int flags) {
                return fontMetrics().boundingRect({0, 0, width, 0}, flags, text());
            };
            if (const QRect words = box(Qt::TextWordWrap); words.width() <= width) {
                return {Qt::TextWordWrap, words.height()};
            }
            return {Qt::TextWrapAnywhere, box(Qt::TextWrapAnywhere).height()};
        }
        int heightForWidth(int width) const override { return wrapped(width).second; }
        QSize sizeHint() const override {
            const int width =
                std::min(fontMetrics().horizontalAdvance(text()) + 4, 22 * fontMetrics().height());
            return {width, fontMetrics().height()};
        }
        QSize minimumSizeHint() const override { return {1, fontMetrics().height()}; }
        void paintEvent(QPaintEvent* /*event*/) override {
            QPainter(this).drawText(rect(), Qt::AlignVCenter | wrapped(width()).first, text());
        }
    };
    auto* label = new Wrapping;
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    label->setFont(scale ? boldFont(label->font(), *scale) : label->font());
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
        lines.append(Tr::tr("… and %1 more").arg(warnings.size() - listed));
    }
    return lines.join('\n');
}

} // namespace tightrope::ui
