#include "ui/pages/common/report_export.h"

#include "ui/support/file_dialogs.h"
#include "ui/support/labels.h"

#include <tightrope/experiment/report/reports.h>
#include <tightrope/io/text/output_file.h>

namespace tightrope::ui {

void askToWriteReport(Workspace& workspace, ItemId item, const std::string& figure) {
    const auto write = [&workspace, item, figure](const QString& path) {
        writeInBackground(workspace, path,
                          [project = workspace.document().project(), item, figure,
                           path](const RunControl& control) {
                              writeFile(toPath(path),
                                        project.run(item) != nullptr
                                            ? runReport(project, item)
                                            : experimentReport(project, item, figure),
                                        control);
                              return std::vector<std::string>();
                          });
    };
    askForFileToWrite(workspace.widget(), Tr::tr("Export a report"), {Tr::tr("Web page (*.html)")},
                      "report", write);
}

} // namespace tightrope::ui
