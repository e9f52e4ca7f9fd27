#pragma once

#include "ui/pages/model/group_sheet.h"
#include "ui/support/controls.h"
#include "ui/views/tables/score_table.h"

namespace tightrope::ui {

class RuleEditor;
class StateList;

/// Edits the selection, one group of like tables at a time.
class SelectionInspector : public QWidget {
public:
    explicit SelectionInspector(ModelSession& session);

    /// Into the table on show, in the unit on show.
    void pasteTable(const QString& text);

private:
    QWidget* makeStateRow();
    void regroup();
    void showGroup();
    void showSheet();
    void rename();
    void typeInto(const std::vector<int>& cells, const QString& text);
    /// A copy, since an edit regroups the selection.
    TableGroup group() const;
    /// The group, or for one variable of a Bayesian network, its table given its parents.
    TableGroup tables() const;
    TableGroup tablesToEdit();

    ModelSession& session_;
    std::vector<TableGroup> groups_;
    QFormLayout* form_ = new QFormLayout;
    QLabel* title_ = headingLabel({});
    QComboBox* groupChoice_ = choiceBox(Tr::tr("Group to edit"));
    QLineEdit* name_ = new QLineEdit;
    QSpinBox* stateCount_ = wholeBox(Tr::tr("States"), 1, 10'000, 2);
    StateList* states_;
    RuleEditor* rule_;
    QComboBox* unit_ = choiceBox(Tr::tr("Unit"));
    QLabel* noTable_ = hintLabel();
    ScoreTable* table_ = new ScoreTable;
};

} // namespace tightrope::ui
