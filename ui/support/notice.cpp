#include "ui/support/notice.h"

#include "ui/support/theme.h"

#include <QPainter>

namespace tightrope::ui {

Notice::Notice(Tone tone, QWidget* parent) : QLabel(parent), tone_(tone) {
    setTextFormat(Qt::PlainText);
    setWordWrap(true);
    setTextInteractionFlags(Qt::TextSelectableByMouse);
    setContentsMargins(12, 6, 8, 6);
    setObjectName(tone == Tone::Problem ? "problem"
                                        : (tone == Tone::Warning ? "warning" : "notice"));
    hide();
}

void Notice::say(const QString& text) {
    setText(text);
    setVisible(!text.isEmpty());
}

void Notice::paintEvent(QPaintEvent* event) {
    QColor colour = theme().accent;
    if (tone_ != Tone::Plain) {
        colour = tone_ == Tone::Problem ? theme().danger : theme().warning;
    }
    QPainter painter(this);
    painter.fillRect(rect(), blend(theme().background, colour, 0.09));
    painter.fillRect(0, 0, 3, height(), colour);
    painter.end();
    QLabel::paintEvent(event);
}

} // namespace tightrope::ui
