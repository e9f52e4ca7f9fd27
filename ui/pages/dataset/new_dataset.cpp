#include "ui/pages/dataset/new_dataset.h"

#include "ui/pages/dataset/dataset_page.h"
#include "ui/pages/dataset/import_dialog.h"
#include "ui/support/controls.h"

#include <tightrope/structured/synthetic.h>

namespace tightrope::ui {

namespace {

/// One undoable step. The page opens with `spec` in its form.
void addDataset(Workspace& workspace, const ProjectDataset& dataset, const RunSpec& spec = {}) {
    const ItemId id = workspace.document().add(Tr::tr("Add %1").arg(toQt(dataset.name)), dataset);
    auto* page = static_cast<DatasetPage*>(workspace.showItem(id));
    page->form().setSpec(spec);
    page->takeFocus();
}

} // namespace

void askToImport(Workspace& workspace, const QString& path) {
    auto* dialog = new ImportDialog(path, workspace.widget());
    QObject::connect(dialog, &ImportDialog::imported, workspace.widget(),
                     [&workspace](const ProjectDataset& dataset, const RunSpec& spec) {
                         addDataset(workspace, dataset, spec);
                     });
    dialog->open();
}

void askToGenerateData(Workspace& workspace) {
    auto* dialog = new QDialog(workspace.widget());
    dialog->setWindowTitle(Tr::tr("Generate data"));
    dialog->setMinimumWidth(440);
    auto* kinds = new QComboBox;
    auto* sizes = new QLineEdit;
    QLabel* description = hintLabel();
    auto* form = new QFormLayout(dialog);
    form->addRow(Tr::tr("&Kind"), kinds);
    form->addRow(Tr::tr("&Sizes"), sizes);
    form->addRow(description);
    form->addRow(dialogButtons(*dialog, Tr::tr("Add")));
    QObject::connect(kinds, &QComboBox::currentIndexChanged, dialog, [=] {
        const SyntheticKind& kind = syntheticKinds()[kinds->currentData().toInt()];
        description->setText(toQt(kind.description));
        sizes->clear();
        form->setRowVisible(sizes, !kind.sizes.empty());
        sizes->setPlaceholderText(
            kind.sizes.empty() ? "" : Tr::tr("optional: %1").arg(toQt(kind.sizes)));
    });
    for (int index = 0; index < std::ssize(syntheticKinds()); ++index) {
        if (const std::string_view name = syntheticKinds()[index].name; name != "drawn-graph") {
            kinds->addItem(toQt(name), index);
        }
    }
    QObject::connect(dialog, &QDialog::accepted, dialog, [=, &workspace] {
        const QString given = sizes->text().trimmed();
        const std::string name =
            (kinds->currentText() + (given.isEmpty() ? "" : ':' + given)).toStdString();
        addDataset(workspace, {.name = name, .synthetic = name});
    });
    dialog->open();
}

} // namespace tightrope::ui
