#include "ui/pages/common/live_widget.h"

#include <QHideEvent>

namespace tightrope::ui {

void LiveWidget::invalidate() {
    outdated_ = !isVisible();
    if (isVisible()) {
        refresh();
    }
}

void LiveWidget::showEvent(QShowEvent* /*event*/) {
    if (outdated_) {
        invalidate();
    }
}

void LiveWidget::hideEvent(QHideEvent* event) {
    if (!event->spontaneous()) {
        suspend();
        outdated_ = outdated_ || job_.busy();
        job_.cancel();
    }
}

} // namespace tightrope::ui
