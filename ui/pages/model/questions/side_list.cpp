#include "ui/pages/model/questions/side_list.h"

#include "ui/support/layouts.h"
#include "ui/support/theme.h"

#include <QAction>
#include <QPainter>

namespace tightrope::ui {
namespace {

class HintedList : public QListWidget {
public:
    explicit HintedList(QString hint) : hint_(std::move(hint)) {}

    QSize sizeHint() const override { return minimumSizeHint(); }

protected:
    void paintEvent(QPaintEvent* event) override {
        QListWidget::paintEvent(event);
        if (count() == 0) {
            QPainter painter(viewport());
            painter.setPen(theme().mutedText);
            painter.drawText(viewport()->rect().adjusted(8, 4, -8, -4),
                             Qt::AlignCenter | Qt::TextWordWrap, hint_);
        }
    }

private:
    QString hint_;
};

} // namespace

SideList::SideList(ModelSession& session, const QString& name, const QString& hint)
    : session_(session), list_(new HintedList(hint)), buttons_(across({Gap{}})) {
    list_->setAccessibleName(name);
    list_->setWordWrap(true);
    list_->setTextElideMode(Qt::ElideNone);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->setResizeMode(QListView::Adjust);
    buttons_->setSpacing(2);
    setLayout(inset(down({{list_, 1}, buttons_})));
    layout()->setSpacing(3);
}

void SideList::setHeading(QWidget* heading) {
    static_cast<QBoxLayout*>(layout())->insertWidget(0, heading);
}

QToolButton* SideList::addButton(const QString& text, const QString& toolTip,
                                 const std::function<void()>& run) {
    auto* button = new QToolButton;
    button->setText(text);
    button->setToolTip(toolTip);
    connect(button, &QToolButton::clicked, this, run);
    buttons_->insertWidget(buttons_->count() - 1, button);
    return button;
}

void SideList::onDelete(const std::function<void()>& run) {
    list_->addAction(actionText(ActionId::Delete), QKeySequence::Delete, this, run)
        ->setShortcutContext(Qt::WidgetShortcut);
}

} // namespace tightrope::ui
