#pragma once

#include "ui/pages/model/table_group.h"

class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QSpinBox;

namespace tightrope::ui {

class StateList;

/// Edits the selection, one group of like tables at a time.
class SelectionInspector : public QWidget {
public:
    explicit SelectionInspector(ModelSession& session);

    /// Into the table on show, in the unit on show.
    void pasteTable(const QString& text);

private:
    QWidget* makePresetRow();
    void regroup();
    void showGroup();
    void showRule(int factor);
    void showSheet();
    void rename();
    /// A copy, since an edit regroups the selection.
    TableGroup group() const;

    ModelSession& session_;
    std::vector<TableGroup> groups_;
    QFormLayout* form_;
    QLabel* title_;
    QComboBox* groupChoice_;
    QLineEdit* name_;
    QSpinBox* stateCount_;
    StateList* states_;
    QLabel* rule_;
    QComboBox* preset_;
    QComboBox* countedState_;
    QWidget* presetRow_ = nullptr;
    ScoreTable* table_;
};

} // namespace tightrope::ui
