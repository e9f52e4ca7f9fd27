#pragma once

#include "ui/pages/run/panels/run_panel.h"
#include "ui/support/controls.h"
#include "ui/views/tables/result_table.h"

namespace tightrope::ui {

/// The examples at the chosen checkpoint, worst first. Any of them opens as a model.
class ExampleList : public RunPanel {
    Q_OBJECT
public:
    ExampleList(RunFocus& focus, Workspace& workspace);

    /// It stays the same example from one checkpoint to the next.
    std::optional<int> chosen() const;
    /// The row with its title and its buttons.
    QBoxLayout& header() const { return *header_; }

signals:
    void choiceChanged();

private:
    void refresh() override;
    void openAsModel(int example);

    Workspace& workspace_;
    QBoxLayout* header_ = new QHBoxLayout;
    QLabel* title_ = elidingLabel(1);
    QPushButton* open_ = new QPushButton(Tr::tr("Open as model"));
    ResultTable* table_ = new ResultTable;
    std::shared_ptr<const Evaluation> listed_;
    JobRunner listing_;
    JobRunner opening_;
};

} // namespace tightrope::ui
