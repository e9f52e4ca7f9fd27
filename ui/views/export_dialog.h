#pragma once

#include "ui/views/exportable.h"

class QMenu;
class QWidget;

namespace tightrope::ui {

/// Previews a drawing at its final size, with a choice of its notes and a caption, and then asks
/// where to write it. An item without a drawing goes straight to that question.
void askToExport(QWidget* parent, const Exportable& item);

/// Adds the entries that copy and export the item, as far as it has a drawing or numbers.
void addExportActions(QMenu& menu, QWidget* parent, const Exportable& item);

} // namespace tightrope::ui
