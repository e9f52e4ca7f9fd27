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

signals:
    void choiceChanged();

private:
    struct Listing;

    void refresh() override;
    void startListing(const std::shared_ptr<const Evaluation>& evaluation);
    void showListing(Listing listing);
    QString heading() const;
    void openAsModel(int example);

    Workspace& workspace_;

    QLabel* title_ = wrappingLabel(1);
    QPushButton* open_ = new QPushButton(Tr::tr("Open as model"));
    QLineEdit* search_ = new QLineEdit;
    QPushButton* showAll_ = new QPushButton(Tr::tr("Show all"));
    ResultTable* table_ = new ResultTable;
    std::vector<int> examples_; ///< The example of each row.
    std::shared_ptr<const Evaluation> listed_;
    QString searched_;
    int listedLook_ = 0;   ///< RunFocus::looksBehind() when the listing began.
    int lookedBehind_ = 0; ///< RunFocus::looksBehind() when the worst example was last chosen.
    JobRunner listing_;
    JobRunner opening_;
};

} // namespace tightrope::ui
