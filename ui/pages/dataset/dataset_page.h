#pragma once

#include "ui/pages/common/run_launcher.h"
#include "ui/pages/common/workspace.h"
#include "ui/support/controls.h"
#include "ui/support/notice.h"
#include "ui/views/charts/chart_view.h"
#include "ui/views/charts/picture.h"
#include "ui/views/tables/result_table.h"

#include <tightrope/structured/dataset.h>

namespace tightrope::ui {

/// What a dataset holds, beside the form that trains on it.
class DatasetPage : public Page {
public:
    DatasetPage(Workspace& workspace, ItemId dataset);

    RunForm& form() const { return launcher_->form(); }
    std::optional<Exportable> exportable() const override;
    QList<QWidget*> presented() const override { return {summary_, images_, labels_}; }

private:
    struct Contents;

    const ProjectDataset& dataset() const;
    /// Reads the data, unless that has been done.
    void refresh() override;
    void showContents(const Contents& contents);
    void exportData(bool heldOut);

    Workspace& workspace_;
    ItemId dataset_;
    RunData data_;
    QLabel* name_ = wrappingLabel(1.25);
    QLabel* summary_ = plainLabel();
    QLabel* source_ = wrappingLabel();
    QPushButton* again_ = new QPushButton(Tr::tr("Read again"));
    QPushButton* export_ = new QPushButton(Tr::tr("Export data"));
    QAction* exportHeldOut_ = nullptr;
    Notice* warnings_ = new Notice(Notice::Tone::Warning);
    Picture* images_ = new Picture;
    ChartView* labels_ = new ChartView;
    ResultTable* features_ = new ResultTable;
    RunLauncher* launcher_;
};

} // namespace tightrope::ui
