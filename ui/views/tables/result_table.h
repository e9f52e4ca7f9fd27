#pragma once

#include "ui/views/exportable.h"

#include <QTableView>

#include <optional>
#include <vector>

namespace tightrope::ui {

struct Cell {
    QString text;
    std::optional<double> number; ///< What it sorts by and exports as; without one, its text.
    QString toolTip;
    double shade = 0; ///< In [0, 1]: tints the cell, as in a confusion matrix.
};

struct Column {
    QString title;
    QString definition;
};

/// Read-only results, as plain data.
struct Results {
    QString title;
    std::vector<Column> columns;
    std::vector<std::vector<Cell>> rows; ///< A short row ends in empty cells.
    QString hint;                        ///< Shown while there are no rows.
    std::optional<int> bestRow;          ///< It is set in bold.
    std::vector<QString> notes;          ///< They go under the table in Markdown and LaTeX.
    /// For cells that say more than one number does, such as "0.2 ± 0.1": CSV gets their text.
    bool exportsText = false;
};

Cell numberCell(std::optional<double> value);
Cell scoreCell(double score);
Cell percentCell(std::optional<double> share);
Cell countCell(qint64 count);

QString toCsv(const Results& results);
/// One of the engine's tables. A cell that begins with a number sorts by it.
Results resultsOf(const TextTable& table);

/// The look and the keys that all read-only tables share: whole rows are selected, without a grid.
void styleAsList(QTableView& table);

/// Shows Results. It sorts by any column, copies to a spreadsheet, and exports its rows in
/// the order shown as CSV, Markdown or LaTeX.
class ResultTable : public QTableView {
    Q_OBJECT
public:
    explicit ResultTable(QWidget* parent = nullptr);

    /// The sorting and the chosen row stay.
    void setResults(Results results);
    const Results& results() const;
    /// Rows are counted as in Results, however they are sorted.
    std::optional<int> chosenRow() const;
    void chooseRow(int row);
    /// The row that the sorting puts first.
    std::optional<int> topRow() const;
    Exportable exportable() const;

signals:
    void rowChosen(int row);
    void rowActivated(int row);

protected:
    void paintEvent(QPaintEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;

private:
    class Model;
    class Sorter;

    /// The place in the results of the row that is shown there.
    int rowOfResults(int shownRow) const;
    std::vector<int> rowsAsShown() const;
    void copyRows() const;

    Model* model_;
    Sorter* sorter_;
    bool restoring_ = false;
};

} // namespace tightrope::ui
