#include "ui/views/exportable_view.h"

#include "ui/support/theme.h"
#include "ui/views/export_dialog.h"

#include <QContextMenuEvent>
#include <QPainter>

namespace tightrope::ui {

ExportableView::ExportableView() {
    setFocusPolicy(Qt::StrongFocus);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void ExportableView::paintFrame(QPainter& painter) const {
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.setPen(hasFocus() ? theme().accent : theme().grid);
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(rect().adjusted(0, 0, -1, -1));
}

void ExportableView::paintHint(QPainter& painter, const QString& title, const QString& hint) const {
    painter.fillRect(rect(), theme().background);
    painter.setPen(theme().mutedText);
    painter.drawText(rect().adjusted(16, 8, -16, -8), Qt::AlignCenter | Qt::TextWordWrap,
                     (title + "\n\n" + hint).trimmed());
    paintFrame(painter);
}

void ExportableView::contextMenuEvent(QContextMenuEvent* event) {
    QMenu menu(this);
    fillMenu(menu);
    menu.addSeparator();
    addExportActions(menu, this, exportable());
    menu.exec(event->globalPos());
}

} // namespace tightrope::ui
