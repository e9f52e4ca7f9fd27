#include "ui/support/docking_window.h"

#include "ui/support/preferences.h"
#include "ui/support/translation.h"

#include <QMenu>
#include <QResizeEvent>
#include <QShowEvent>

namespace tightrope::ui {

QDockWidget* DockingWindow::addDock(const QString& title, QWidget* content, Qt::DockWidgetArea area,
                                    int size) {
    auto* dock = new QDockWidget(title, this);
    dock->setObjectName(key_ + QString::number(docks_.size()));
    dock->setWidget(content);
    if (area == Qt::BottomDockWidgetArea) {
        dock->setFeatures(dock->features() | QDockWidget::DockWidgetVerticalTitleBar);
    }
    putBack(docks_.emplace_back(Dock{dock, area, size}));
    dock->installEventFilter(this);
    return dock;
}

bool DockingWindow::isAtASide(const Dock& dock) const {
    const Qt::DockWidgetArea area = dockWidgetArea(dock.widget);
    return dock.widget->isVisible() && !dock.widget->isFloating() &&
           (area == Qt::LeftDockWidgetArea || area == Qt::RightDockWidgetArea);
}

void DockingWindow::shrinkBack(const Dock& dock) {
    if (isAtASide(dock) &&
        dock.widget->width() > std::max(dock.chosenWidth, dock.widget->minimumWidth())) {
        resizeDocks({dock.widget}, {dock.chosenWidth}, Qt::Horizontal);
    }
}

bool DockingWindow::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() != QEvent::Resize && event->type() != QEvent::LayoutRequest) {
        return false;
    }
    for (Dock& dock : docks_) {
        if (dock.widget != watched) {
            continue;
        }
        if (event->type() == QEvent::LayoutRequest) {
            shrinkBack(dock);
        } else if (isAtASide(dock) && dock.widget->width() > dock.widget->minimumWidth() &&
                   dock.widget->width() != static_cast<QResizeEvent*>(event)->oldSize().width()) {
            dock.chosenWidth = dock.widget->width();
        }
    }
    return false;
}

void DockingWindow::putBack(const Dock& dock) {
    dock.widget->setFloating(false);
    addDockWidget(dock.area, dock.widget);
    dock.widget->show();
    resizeDocks({dock.widget}, {dock.size},
                dock.area == Qt::BottomDockWidgetArea ? Qt::Vertical : Qt::Horizontal);
}

void DockingWindow::addDockActions(QMenu& menu) {
    for (const Dock& dock : docks_) {
        menu.addAction(dock.widget->toggleViewAction());
    }
    menu.addAction(Tr::tr("Put Docks Back"), this, [this] {
        std::ranges::for_each(docks_, [this](const Dock& dock) { putBack(dock); });
    });
}

void DockingWindow::showEvent(QShowEvent* event) {
    if (event->spontaneous()) {
        return;
    }
    restoreState(preferences().value(key_).toByteArray());
    for (Dock& dock : docks_) {
        dock.chosenWidth = preferences().value(dock.widget->objectName(), dock.size).toInt();
        if (isAtASide(dock)) {
            resizeDocks({dock.widget}, {dock.chosenWidth}, Qt::Horizontal);
        }
    }
}

void DockingWindow::hideEvent(QHideEvent* event) {
    if (event->spontaneous()) {
        return;
    }
    preferences().setValue(key_, saveState());
    for (const Dock& dock : docks_) {
        preferences().setValue(dock.widget->objectName(), dock.chosenWidth);
        // A floating dock would otherwise outstay its page.
        if (dock.widget->isFloating()) {
            dock.widget->hide();
        }
    }
}

} // namespace tightrope::ui
