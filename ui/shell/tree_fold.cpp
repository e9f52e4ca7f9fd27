#include "ui/shell/tree_fold.h"

#include "ui/support/theme.h"
#include "ui/support/translation.h"

#include <QAction>
#include <QPainter>

namespace tightrope::ui {

TreeFold::TreeFold(QDockWidget& dock) : dock_(dock) {
    setObjectName("treeFold");
    setAccessibleName(Tr::tr("Show the project's items and the gallery"));
    setToolTip(accessibleName());
    setAutoRaise(true);
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Expanding);
    hide();
    connect(this, &QToolButton::clicked, &dock_, &QWidget::show);
    connect(dock_.toggleViewAction(), &QAction::toggled, this, [this](bool shown) {
        if (shown && std::exchange(folded_, false)) {
            wantedOpen_ = true;
            hide();
        }
    });
}

void TreeFold::fold() {
    if (!wantedOpen_ && dock_.isVisible() && !dock_.isFloating()) {
        folded_ = true;
        dock_.hide();
        show();
    }
}

void TreeFold::unfold() {
    if (std::exchange(folded_, false)) {
        hide();
        dock_.show();
    }
}

QSize TreeFold::sizeHint() const {
    return {fontMetrics().height() + 8, fontMetrics().height()};
}

void TreeFold::paintEvent(QPaintEvent* event) {
    QToolButton::paintEvent(event);
    QPainter painter(this);
    painter.setPen(theme().grid);
    painter.drawLine(rect().topRight(), rect().bottomRight());
    painter.setPen(theme().text);
    painter.drawText(QRect(0, 4, width(), width()), Qt::AlignCenter, "»");
    painter.rotate(-90);
    painter.drawText(QRect(-height(), 0, height() - width() - 8, width()),
                     Qt::AlignRight | Qt::AlignVCenter, dock_.windowTitle());
}

} // namespace tightrope::ui
