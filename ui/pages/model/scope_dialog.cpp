#include "ui/pages/model/scope_dialog.h"

#include "ui/pages/model/model_edits.h"
#include "ui/support/controls.h"

#include <tightrope/model/editing/rule_words.h>

#include <QListWidget>

namespace tightrope::ui {

void askForScope(ModelSession& session, int factor) {
    const FactorGraph& graph = session.graph();
    auto* dialog = new QDialog(session.workspace().widget());
    dialog->setWindowTitle(Tr::tr("Variables of %1").arg(toQt(factorTitle(graph, factor))));
    auto* list = new QListWidget;
    list->setAccessibleName(Tr::tr("Variables of the factor"));
    list->setUniformItemSizes(true);
    list->setDragDropMode(QAbstractItemView::InternalMove);
    const auto add = [&](int variable, Qt::CheckState state) {
        auto* item = new QListWidgetItem(toQt(graph.variableName(variable)));
        item->setData(Qt::UserRole, variable);
        item->setCheckState(state);
        list->addItem(item);
    };
    const std::set<int> members(graph.scope(factor).begin(), graph.scope(factor).end());
    for (const int variable : graph.scope(factor)) {
        add(variable, Qt::Checked);
    }
    for (int variable = 0; variable < graph.variableCount(); ++variable) {
        if (!members.contains(variable)) {
            add(variable, Qt::Unchecked);
        }
    }
    auto* filter = new QLineEdit;
    filter->setAccessibleName(Tr::tr("Find by name"));
    filter->setPlaceholderText(Tr::tr("Find by name"));
    QObject::connect(filter, &QLineEdit::textChanged, list, [list](const QString& text) {
        for (int row = 0; row < list->count(); ++row) {
            list->setRowHidden(row, !list->item(row)->text().contains(text, Qt::CaseInsensitive));
        }
    });
    QDialogButtonBox* buttons = dialogButtons(*dialog, Tr::tr("Change"));
    dialog->setLayout(
        down({filter,
              {list, 1},
              hintLabel(Tr::tr(
                  "Drag to reorder. The last variable of an implication is its conclusion.")),
              buttons}));
    QObject::connect(dialog, &QDialog::accepted, &session, [&session, list, factor] {
        std::vector<int> scope;
        for (int row = 0; row < list->count(); ++row) {
            if (list->item(row)->checkState() == Qt::Checked) {
                scope.push_back(list->item(row)->data(Qt::UserRole).toInt());
            }
        }
        editFactors(session, Tr::tr("Change the variables"),
                    [&](FactorGraph& edited) { edited = withScope(edited, factor, scope); });
    });
    dialog->resize(340, 420);
    dialog->open();
}

} // namespace tightrope::ui
