#include "ui/support/layouts.h"

#include <QScrollArea>

namespace tightrope::ui {
namespace {

QBoxLayout* filled(QBoxLayout* layout, std::initializer_list<LayoutEntry> entries) {
    for (const auto& [item, stretch] : entries) {
        if (const auto* widget = std::get_if<QWidget*>(&item)) {
            layout->addWidget(*widget, stretch);
        } else if (const auto* inner = std::get_if<QLayout*>(&item)) {
            layout->addLayout(*inner, stretch);
        } else {
            const int pixels = std::get<Gap>(item).pixels;
            pixels < 0 ? layout->addStretch() : layout->addSpacing(pixels);
        }
    }
    return layout;
}

} // namespace

QBoxLayout* across(std::initializer_list<LayoutEntry> entries) {
    return filled(new QHBoxLayout, entries);
}

QBoxLayout* down(std::initializer_list<LayoutEntry> entries) {
    return filled(new QVBoxLayout, entries);
}

QBoxLayout* inset(QBoxLayout* layout, QMargins margins) {
    layout->setContentsMargins(margins);
    return layout;
}

QWidget* widgetOf(QBoxLayout* layout, QMargins margins) {
    auto* widget = new QWidget;
    widget->setLayout(inset(layout, margins));
    return widget;
}

QWidget* scrolling(QWidget* content) {
    auto* area = new QScrollArea;
    area->setWidget(content);
    area->setWidgetResizable(true);
    area->setFrameShape(QFrame::NoFrame);
    area->setFocusPolicy(Qt::NoFocus);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    return area;
}

} // namespace tightrope::ui
