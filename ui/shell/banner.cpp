#include "ui/shell/banner.h"

#include "ui/support/controls.h"

namespace tightrope::ui {

Banner::Banner(QWidget* parent) : QWidget(parent) {
    setLayout(inset(down({})));
    hide();
}

void Banner::post(const QString& topic, Notice::Tone tone, const QString& message,
                  const std::vector<Choice>& choices) {
    dismiss(topic);
    auto* notice = new Notice(tone);
    notice->setMinimumWidth(100);
    QWidget* row = rows_[topic] = widgetOf(across({{notice, 1}}), {0, 2, 6, 2});
    // The cause comes last, after a path that may be very long.
    constexpr int half = 450;
    const QString shown =
        message.size() > 2 * half ? message.left(half) + "…" + message.right(half) : message;
    notice->say(tone == Notice::Tone::Problem ? "✗ " + shown : shown);
    std::vector<Choice> all = choices;
    all.push_back({Tr::tr("Dismiss"), [] {}});
    for (const Choice& choice : all) {
        row->layout()->addWidget(pushButton(choice.text, {}, this, [this, topic, choice] {
            dismiss(topic);
            choice.choose();
        }));
    }
    layout()->addWidget(row);
    show();
}

void Banner::dismiss(const QString& topic) {
    if (const auto row = rows_.extract(topic)) {
        row.mapped()->hide();
        row.mapped()->deleteLater();
    }
    setVisible(!rows_.empty());
}

QString Banner::text() const {
    QStringList messages;
    for (const auto& [topic, row] : rows_) {
        messages << row->findChild<QLabel*>()->text().remove("✗ ");
    }
    return messages.join('\n');
}

} // namespace tightrope::ui
