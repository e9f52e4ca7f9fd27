#include "ui/pages/model/panels/panel.h"

#include "ui/support/labels.h"
#include "ui/support/layouts.h"
#include "ui/support/numbers.h"

#include <QFormLayout>

namespace tightrope::ui {

Panel::Panel(ModelSession& session) : session_(session) {
    for (const JobRunner* job : {&job_, &lastingJob_}) {
        connect(job, &JobRunner::failed, this, [this](const QString& message) {
            setNote(Tr::tr("Not possible: %1").arg(message));
        });
    }
}

QFormLayout* Panel::arrangeBeside(QWidget* content) {
    auto* form = new QFormLayout;
    form->setVerticalSpacing(4);
    note_ = hintLabel();
    note_->setObjectName("note");
    note_->setAlignment(Qt::AlignTop);
    note_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    auto* side = new QWidget;
    side->setFixedWidth(19 * fontMetrics().height());
    side->setLayout(inset(down({form, {note_, 1}})));
    setLayout(inset(across({side, {content, 1}}), {8, 6, 4, 4}));
    return form;
}

void Panel::setNote(const QString& text) {
    if (note_ != nullptr) {
        note_->setText(text);
        note_->setToolTip(plainToolTip(text));
    }
}

void Panel::showEvent(QShowEvent* /*event*/) {
    if (isOutdated()) {
        // Later, once the panel that this one replaces has given the canvas back.
        QTimer::singleShot(0, this, &Panel::invalidate);
    }
}

void Panel::suspend() {
    session_.setPreview({});
    session_.highlight({});
}

Axis scoreAxis(double offset) {
    return {
        .title =
            offset == 0
                ? Tr::tr("Score")
                : Tr::tr("Score %1 %2").arg(offset > 0 ? "−" : "+", formatScore(std::abs(offset)))};
}

} // namespace tightrope::ui
