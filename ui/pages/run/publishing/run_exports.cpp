#include "ui/pages/run/publishing/run_exports.h"

#include "ui/pages/common/report_export.h"
#include "ui/support/file_dialogs.h"
#include "ui/support/labels.h"

#include <tightrope/experiment/report/weight_export.h>

#include <QMenu>
#include <QPushButton>

namespace tightrope::ui {
namespace {

void askToWriteWeights(const RunFocus& focus, Workspace& workspace, QWidget* parent) {
    const auto write = [&focus, &workspace](const QString& path) {
        writeInBackground(workspace, path,
                          [record = focus.run().record, dataset = focus.dataset(), path,
                           datasets = workspace.session().datasets](const RunControl& control) {
                              return exportWeights(*record,
                                                   datasets->load(dataset, record->spec, control),
                                                   toPath(path), control);
                          });
    };
    askForFileToWrite(parent, Tr::tr("Export the weights"),
                      {Tr::tr("A row for each weight (*.csv)"), Tr::tr("NumPy arrays (*.npz)")},
                      "weights", write);
}

} // namespace

QWidget* makeRunExports(RunFocus& focus, Workspace& workspace) {
    auto* button = new QPushButton(Tr::tr("Export"));
    button->setToolTip(Tr::tr("Writes every weight by name, or a page about this run."));
    auto* menu = new QMenu(button);
    menu->setObjectName("exports");
    menu->addAction(Tr::tr("Latest &weights…"), button,
                    [&focus, &workspace, button] { askToWriteWeights(focus, workspace, button); });
    menu->addAction(Tr::tr("&Report…"), button,
                    [&focus, &workspace] { askToWriteReport(workspace, focus.run().id); });
    button->setMenu(menu);
    const auto follow = [&focus, button] {
        button->setEnabled(!focus.record().checkpoints.empty());
    };
    QObject::connect(&focus, &RunFocus::changed, button, follow);
    follow();
    return button;
}

} // namespace tightrope::ui
