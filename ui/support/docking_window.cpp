#include "ui/support/docking_window.h"

#include "ui/support/preferences.h"
#include "ui/support/translation.h"

#include <QMenu>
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
    return dock;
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
    if (!event->spontaneous()) {
        restoreState(preferences().value(key_).toByteArray());
    }
}

void DockingWindow::hideEvent(QHideEvent* event) {
    if (event->spontaneous()) {
        return;
    }
    preferences().setValue(key_, saveState());
    // A floating dock would otherwise outstay its page.
    for (const Dock& dock : docks_) {
        if (dock.widget->isFloating()) {
            dock.widget->hide();
        }
    }
}

} // namespace tightrope::ui
