#include "ui/data/dataset_page.h"
#include "ui/data/import_dialog.h"
#include "ui/shell/extensions.h"
#include "ui/theme/labels.h"
#include "ui/training/trainings.h"

#include <tightrope/structured/synthetic.h>

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>

namespace tightrope::ui {

namespace {

void askToImport(Workspace& workspace, const QString& path) {
    auto* dialog = new ImportDialog(path, workspace.widget());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &ImportDialog::imported, workspace.widget(),
                     [&workspace](const ProjectDataset& dataset, const RunSpec& spec) {
                         addDataset(workspace, dataset, spec);
                     });
    dialog->open();
}

void askToGenerateData(Workspace& workspace) {
    auto* dialog = new QDialog(workspace.widget());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Generate data");
    dialog->setMinimumWidth(440);
    auto* kinds = new QComboBox;
    auto* sizes = new QLineEdit;
    QLabel* description = hintLabel();
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    auto* form = new QFormLayout(dialog);
    form->addRow("&Kind", kinds);
    form->addRow("&Sizes", sizes);
    form->addRow(description);
    form->addRow(buttons);
    QObject::connect(kinds, &QComboBox::currentIndexChanged, dialog, [=] {
        const SyntheticKind& kind = syntheticKinds()[kinds->currentData().toInt()];
        description->setText(toQt(kind.description));
        sizes->clear();
        form->setRowVisible(sizes, !kind.sizes.empty());
        sizes->setPlaceholderText(kind.sizes.empty() ? "" : "optional: " + toQt(kind.sizes));
    });
    for (int index = 0; index < std::ssize(syntheticKinds()); ++index) {
        if (const std::string_view name = syntheticKinds()[index].name; name != "drawn-graph") {
            kinds->addItem(toQt(name), index);
        }
    }
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(dialog, &QDialog::accepted, dialog, [=, &workspace] {
        const QString given = sizes->text().trimmed();
        const std::string name =
            (kinds->currentText() + (given.isEmpty() ? "" : ':' + given)).toStdString();
        addDataset(workspace, {.name = name, .synthetic = name});
    });
    dialog->open();
}

void trainOnGraph(Workspace& workspace, ItemId item) {
    const ProjectModel model = *workspace.document().project().model(item);
    if (model.graph->variableCount() == 0) {
        workspace.reportError("Draw some variables first: there is nothing to sample from yet.");
        return;
    }
    const ItemId dataset = workspace.document().add(
        "Sample " + toQt(model.name), ProjectDataset{.name = "samples of " + model.name,
                                                     .synthetic = "drawn-graph",
                                                     .graph = model.graph});
    Trainings& trainings = Trainings::of(workspace.document());
    const ItemId run = trainings.addRun(dataset, {});
    trainings.start(run);
    workspace.showItem(run)->takeFocus();
}

const bool dataRegistered = registerExtension(20, [](Extensions& extensions) {
    extensions.pages.emplace_back([](Workspace& workspace, ItemId item) -> Page* {
        const bool isDataset = workspace.document().project().dataset(item) != nullptr;
        return isDataset ? new DatasetPage(workspace, item) : nullptr;
    });
    extensions.openers.push_back({FileKind::Dataset, askToImport});
    extensions.commands.push_back({WindowCommand::Place::New, "&Dataset…",
                                   [](Workspace& workspace) { askToImport(workspace, {}); },
                                   QKeySequence("Ctrl+I")});
    extensions.commands.push_back(
        {WindowCommand::Place::New, "Generated D&ata…", askToGenerateData});
    extensions.modelCommands.push_back({"Train on this graph", trainOnGraph});
});

} // namespace

} // namespace tightrope::ui
