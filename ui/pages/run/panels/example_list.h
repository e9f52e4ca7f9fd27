#pragma once

#include "ui/pages/run/panels/run_panel.h"

class QBoxLayout;
class QLabel;
class QPushButton;

namespace tightrope::ui {

class ResultTable;

/// The examples at the chosen checkpoint, worst first. Any of them opens as a model.
class ExampleList : public RunPanel {
    Q_OBJECT
public:
    ExampleList(RunFocus& focus, Workspace& workspace);

    /// It stays the same example from one checkpoint to the next.
    std::optional<int> chosen() const;
    void addButton(QPushButton* button);

signals:
    void choiceChanged();

private:
    void refresh() override;
    void openAsModel(int example);

    Workspace& workspace_;
    QBoxLayout* header_;
    QLabel* title_;
    QPushButton* open_;
    ResultTable* table_;
    std::shared_ptr<const Evaluation> listed_;
    JobRunner listing_;
    JobRunner opening_;
};

} // namespace tightrope::ui
