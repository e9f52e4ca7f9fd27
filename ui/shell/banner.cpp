#include "ui/shell/banner.h"

#include "ui/support/labels.h"
#include "ui/support/theme.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QPushButton>

namespace tightrope::ui {
namespace {

class BannerRow : public QWidget {
public:
    explicit BannerRow(Banner::Tone tone) : tone_(tone) {}

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        const QColor colour = tone_ == Banner::Tone::Error     ? theme().danger
                              : tone_ == Banner::Tone::Warning ? theme().warning
                                                               : theme().accent;
        QPainter painter(this);
        painter.fillRect(rect(), blend(theme().background, colour, 0.13));
        painter.fillRect(0, 0, 4, height(), colour);
    }

private:
    Banner::Tone tone_;
};

} // namespace

Banner::Banner(QWidget* parent) : QWidget(parent) {
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(1);
    hide();
}

void Banner::post(const QString& topic, Tone tone, const QString& message,
                  const std::vector<Choice>& choices) {
    dismiss(topic);
    auto* row = new BannerRow(tone);
    auto* line = new QHBoxLayout(row);
    line->setContentsMargins(14, 6, 8, 6);
    if (tone != Tone::Question) {
        line->addWidget(headingLabel(tone == Tone::Error ? "Error" : "Note"));
    }
    constexpr int longest = 900;
    // The cause comes last, after a path that may be very long.
    QLabel* label = plainLabel(message.size() > longest
                                   ? message.left(longest / 2) + "…" + message.right(longest / 2)
                                   : message);
    label->setObjectName("message");
    label->setWordWrap(true);
    label->setMinimumWidth(100);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    line->addWidget(label, 1);
    std::vector<Choice> all = choices;
    all.push_back({"Dismiss", [] {}});
    for (const Choice& choice : all) {
        auto* button = new QPushButton(choice.text);
        connect(button, &QPushButton::clicked, this, [this, topic, choose = choice.choose] {
            dismiss(topic);
            choose();
        });
        line->addWidget(button);
    }
    layout()->addWidget(row);
    rows_[topic] = row;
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
        messages << row->findChild<QLabel*>("message")->text();
    }
    return messages.join('\n');
}

} // namespace tightrope::ui
