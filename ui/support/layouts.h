#pragma once

#include <QBoxLayout>

#include <variant>

/// Rows and columns written as lists, such as `across({{name, 1}, Gap{8}, button})`.
namespace tightrope::ui {

/// Empty room. Without a size, it takes whatever room is left.
struct Gap {
    int pixels = -1;
};

struct LayoutEntry {
    LayoutEntry(QWidget* widget, int stretch = 0) : item(widget), stretch(stretch) {}
    LayoutEntry(QLayout* layout, int stretch = 0) : item(layout), stretch(stretch) {}
    LayoutEntry(Gap gap) : item(gap) {}

    std::variant<QWidget*, QLayout*, Gap> item;
    int stretch = 0;
};

QBoxLayout* across(std::initializer_list<LayoutEntry> entries);
QBoxLayout* down(std::initializer_list<LayoutEntry> entries);

/// The same layout with other margins; by default, none.
QBoxLayout* inset(QBoxLayout* layout, QMargins margins = {});
/// A widget that holds the layout, without margins unless they are given.
QWidget* widgetOf(QBoxLayout* layout, QMargins margins = {});
/// A frameless area in which `content` scrolls up and down.
QWidget* scrolling(QWidget* content);

} // namespace tightrope::ui
