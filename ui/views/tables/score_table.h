#pragma once

#include "ui/views/tables/sheet_headings.h"

#include <tightrope/model/editing/table_text.h>

#include <QTableView>

namespace tightrope::ui {

/// What a ScoreTable shows. Entries run along the rows.
struct ScoreSheet {
    std::vector<SheetVariable> rows;
    SheetVariable across{{}, {QString()}};
    std::vector<double> scores;    ///< NaN where the tables of a group disagree.
    std::vector<double> marginals; ///< One for each score, or none.
    TableUnit unit = TableUnit::Score;
    bool isWhole = false; ///< Whole numbers, of which every digit is shown. Infinity is no cell.
    bool stale = false;

    int columns() const { return static_cast<int>(across.states.size()); }
};

/// A table of scores in some unit, each with its marginal beside it. It changes nothing itself.
/// What is typed goes to every selected cell, and copying and pasting suit spreadsheets.
class ScoreTable : public QTableView {
    Q_OBJECT
public:
    explicit ScoreTable(QWidget* parent = nullptr);

    /// A sheet of the same shape keeps the selection and any open editor.
    void setSheet(ScoreSheet sheet);

signals:
    void typed(const std::vector<int>& entries, const QString& text);
    void pasted(const QString& text);

protected:
    bool event(QEvent* event) override;
    void updateGeometries() override;
    void resizeEvent(QResizeEvent* event) override;
    void closeEditor(QWidget* editor, QAbstractItemDelegate::EndEditHint hint) override;
    void scrollContentsBy(int dx, int dy) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    class Model;

    std::vector<int> selectedEntries(int including) const;
    void copy() const;
    /// Shares the width among the columns, down to what three digits need.
    void fitColumns();

    Model* model_;
    RowHeadings* rows_ = new RowHeadings(this);
    ColumnHeadings* columns_ = new ColumnHeadings(this);
    QWidget* corner_ = nullptr;
};

QString unitName(TableUnit unit);

} // namespace tightrope::ui
