#pragma once

#include "ui/pages/model/panels/panel.h"
#include "ui/support/labels.h"
#include "ui/views/tables/result_table.h"

#include <QTableView>

namespace tightrope::ui {

/// The rows of a ListPanel, each of which stands for a variable or a factor.
class ItemRows : public QAbstractTableModel {
public:
    explicit ItemRows(std::vector<Column> columns) : columns_(std::move(columns)) {}

    int itemAt(int row) const { return items_[row]; }
    /// Takes the session's model and answer as they are now.
    virtual void reload() = 0;

    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(items_.size());
    }
    int columnCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(columns_.size());
    }
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

protected:
    /// As many items as before keep the table where it was scrolled to.
    void setItems(std::vector<int> items);
    void setTitle(int column, const QString& title);

private:
    std::vector<Column> columns_;
    std::vector<int> items_;
};

/// A table of the model's variables or factors, whose selection is the canvas's.
class ListPanel : public Panel {
protected:
    using Side = std::vector<int> Selection::*;

    /// It takes over `rows`. The hint stands in for an empty table.
    ListPanel(ModelSession& session, const QString& name, ItemRows* rows, Side side,
              const QString& hint);

    void refresh() override;

    QTableView* table_ = new QTableView;

private:
    void showSelection();
    void takeSelection();

    ItemRows* rows_;
    Side side_;
    QLabel* hint_;
    bool linking_ = false;
};

} // namespace tightrope::ui
