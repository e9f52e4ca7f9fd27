#include "ui/shell/presentation.h"

#include <QDialog>
#include <QMenuBar>
#include <QScrollArea>
#include <QSplitterHandle>

#include <algorithm>

namespace tightrope::ui {

Presentation::Presentation(QMainWindow& window, const QList<QWidget*>& kept) : window_(window) {
    constexpr double enlargement = 1.5;
    // A hidden menu bar would take its shortcuts with it.
    window.menuBar()->setMaximumHeight(0);
    hideAllBut(kept, window);
    for (QWidget* widget : kept) {
        fonts_.emplace_back(widget, widget->font());
        for (QWidget* child : widget->findChildren<QWidget*>()) {
            if (child->testAttribute(Qt::WA_SetFont)) {
                fonts_.emplace_back(child, child->font());
            }
        }
    }
    for (auto [widget, font] : fonts_) {
        font.setPointSizeF(enlargement * QFontInfo(font).pointSizeF());
        widget->setFont(font);
    }
}

Presentation::~Presentation() {
    for (const auto& [widget, font] : fonts_) {
        if (widget != nullptr) {
            widget->setFont(font);
        }
    }
    for (QWidget* widget : hidden_) {
        if (widget != nullptr) {
            widget->show();
        }
    }
    for (const auto& [layout, index, factor] : stretches_) {
        if (layout != nullptr) {
            layout->setStretch(index, factor);
        }
    }
    window_.menuBar()->setMaximumHeight(QWIDGETSIZE_MAX);
}

void Presentation::hideAllBut(const QList<QWidget*>& kept, const QWidget& parent) {
    for (QWidget* child : parent.findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
        if (child->isHidden() || kept.contains(child)) {
            continue;
        }
        if (std::ranges::any_of(kept,
                                [child](QWidget* each) { return child->isAncestorOf(each); })) {
            hideAllBut(kept, *child);
        } else if (child != window_.menuBar() && !qobject_cast<QDialog*>(child) &&
                   !qobject_cast<QSplitterHandle*>(child) &&
                   !qobject_cast<const QScrollArea*>(&parent)) {
            hidden_.emplace_back(child);
            child->hide();
        }
    }
    collapseEmptyLayouts(parent.layout());
}

void Presentation::collapseEmptyLayouts(QLayout* layout) {
    auto* box = qobject_cast<QBoxLayout*>(layout);
    for (int index = 0; box != nullptr && index < box->count(); ++index) {
        QLayout* inner = box->itemAt(index)->layout();
        if (inner != nullptr && inner->isEmpty()) {
            stretches_.push_back({box, index, box->stretch(index)});
            box->setStretch(index, 0);
        }
        collapseEmptyLayouts(inner);
    }
}

} // namespace tightrope::ui
