#include "ui/pages/model/panels/list_panel.h"

#include "ui/support/layouts.h"

#include <QHeaderView>
#include <QScopedValueRollback>

#include <algorithm>

namespace tightrope::ui {

QVariant ItemRows::headerData(int section, Qt::Orientation orientation, int role) const {
    return orientation != Qt::Horizontal ? QVariant()
           : role == Qt::DisplayRole     ? columns_[section].title
           : role == Qt::ToolTipRole     ? plainToolTip(columns_[section].definition)
                                         : QVariant();
}

void ItemRows::setItems(std::vector<int> items) {
    if (items.size() != items_.size()) {
        beginResetModel();
        items_ = std::move(items);
        endResetModel();
    } else if (!items.empty()) {
        items_ = std::move(items);
        emit dataChanged(index(0, 0), index(rowCount({}) - 1, columnCount({}) - 1));
    }
}

void ItemRows::setTitle(int column, const QString& title) {
    if (std::exchange(columns_[column].title, title) != title) {
        emit headerDataChanged(Qt::Horizontal, column, column);
    }
}

ListPanel::ListPanel(ModelSession& session, const QString& name, ItemRows* rows, Side side,
                     const QString& hint)
    : Panel(session), rows_(rows), side_(side), hint_(hintLabel(hint)) {
    rows_->setParent(this);
    table_->setModel(rows_);
    table_->setAccessibleName(name);
    table_->setObjectName(name);
    styleAsList(*table_);
    table_->setFrameShape(QFrame::NoFrame);
    table_->setContextMenuPolicy(Qt::ActionsContextMenu);
    QHeaderView* header = table_->horizontalHeader();
    header->setDefaultAlignment(Qt::AlignLeft);
    header->setMinimumSectionSize(70);
    header->setResizeContentsPrecision(20);
    hint_->setAlignment(Qt::AlignCenter);
    setLayout(inset(down({{table_, 1}, {hint_, 1}})));

    connect(&session_, &ModelSession::answerChanged, this, &ListPanel::invalidate);
    connect(&session_, &ModelSession::problemChanged, this, &ListPanel::invalidate);
    connect(&session_, &ModelSession::selectionChanged, this, &ListPanel::showSelection);
    connect(header, &QHeaderView::sortIndicatorChanged, this, &ListPanel::showSelection,
            Qt::QueuedConnection);
    connect(table_, &QTableView::activated, &session_, &ModelSession::revealRequested);
    connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &ListPanel::takeSelection);
}

void ListPanel::refresh() {
    {
        const QScopedValueRollback quiet(linking_, true);
        rows_->reload();
    }
    table_->setVisible(rows_->rowCount({}) > 0);
    hint_->setVisible(rows_->rowCount({}) == 0);
    // Columns only grow, so that they hold still from one answer to the next.
    for (int column = 0; column < rows_->columnCount({}); ++column) {
        const int wanted = static_cast<QAbstractItemView*>(table_)->sizeHintForColumn(column) + 12;
        table_->setColumnWidth(column,
                               std::max({table_->columnWidth(column), wanted,
                                         table_->horizontalHeader()->sectionSizeHint(column)}));
    }
    showSelection();
}

void ListPanel::takeSelection() {
    if (linking_) {
        return;
    }
    const QScopedValueRollback quiet(linking_, true);
    std::set<int> items;
    for (const QItemSelectionRange& range : table_->selectionModel()->selection()) {
        for (int row = range.top(); row <= range.bottom(); ++row) {
            items.insert(rows_->itemAt(row));
        }
    }
    Selection selection;
    (selection.*side_).assign(items.begin(), items.end());
    session_.select(std::move(selection));
}

void ListPanel::showSelection() {
    if (linking_) {
        return;
    }
    const QScopedValueRollback quiet(linking_, true);
    const std::vector<int>& selected = session_.selection().*side_;
    const int rows = selected.empty() ? 0 : rows_->rowCount({});
    const auto isSelected = [&](int row) {
        return std::ranges::binary_search(selected, rows_->itemAt(row));
    };
    QItemSelection ranges;
    // Qt takes quadratic time over many ranges, and the canvas shows the rest.
    for (int row = 0; row < rows && ranges.size() < 200; ++row) {
        const int first = row;
        while (row < rows && isSelected(row)) {
            ++row;
        }
        if (row > first) {
            ranges.append(
                {rows_->index(first, 0), rows_->index(row - 1, rows_->columnCount({}) - 1)});
        }
    }
    table_->selectionModel()->select(ranges, QItemSelectionModel::ClearAndSelect);
}

} // namespace tightrope::ui
