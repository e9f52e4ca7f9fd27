#include "ui/views/tables/result_table.h"

#include "ui/support/labels.h"
#include "ui/support/numbers.h"
#include "ui/support/theme.h"
#include "ui/views/export_dialog.h"

#include <tightrope/io/text/csv_writer.h>

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QMenu>
#include <QPainter>
#include <QRegularExpression>
#include <QSortFilterProxyModel>
#include <QStyledItemDelegate>

#include <cmath>
#include <numeric>

namespace tightrope::ui {

namespace {

const Cell& cellOf(const std::vector<Cell>& row, int column) {
    static const Cell empty;
    return column < std::ssize(row) ? row[column] : empty;
}

/// Keeps a right-aligned column apart from a left-aligned neighbour.
class PaddedCells : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QString displayText(const QVariant& value, const QLocale& /*locale*/) const override {
        return "  " + value.toString() + "  ";
    }
};

QString writeResults(const Results& results, const std::vector<int>& rows, char separator) {
    CsvWriter csv(separator);
    for (const Column& column : results.columns) {
        csv.text(column.title.simplified().toStdString());
    }
    csv.endRow();
    for (const int row : rows) {
        for (int column = 0; column < std::ssize(results.columns); ++column) {
            const Cell& cell = cellOf(results.rows[row], column);
            if (cell.number || cell.text == formatFigure({})) {
                csv.number(cell.number);
            } else {
                csv.text(cell.text.toStdString());
            }
        }
        csv.endRow();
    }
    return QString::fromStdString(csv.content());
}

TextTable textOf(const Results& results, const std::vector<int>& rows) {
    TextTable table{.caption = results.title.toStdString()};
    for (const Column& column : results.columns) {
        table.headings.push_back(column.title.simplified().toStdString());
    }
    for (const int row : rows) {
        if (row == results.bestRow) {
            table.boldRow = static_cast<int>(table.rows.size());
        }
        std::vector<std::string>& cells = table.rows.emplace_back();
        for (int column = 0; column < std::ssize(results.columns); ++column) {
            cells.push_back(cellOf(results.rows[row], column).text.toStdString());
        }
    }
    for (const QString& note : results.notes) {
        table.notes.push_back(note.toStdString());
    }
    return table;
}

} // namespace

Cell numberCell(std::optional<double> value) {
    return {formatFigure(value), value};
}

Cell scoreCell(double score) {
    return {formatScore(score), std::isfinite(score) ? std::optional(score) : std::nullopt};
}

Cell percentCell(std::optional<double> share) {
    return {formatPercent(share), share};
}

Cell countCell(qint64 count) {
    return numberCell(static_cast<double>(count));
}

QString toCsv(const Results& results) {
    std::vector<int> rows(results.rows.size());
    std::iota(rows.begin(), rows.end(), 0);
    return writeResults(results, rows, ',');
}

Results resultsOf(const TextTable& table) {
    static const QRegularExpression leadingNumber(R"(^<?(-?[\d.]+(?:e[-+]?\d+)?))");
    Results results{.title = toQt(table.caption), .bestRow = table.boldRow, .exportsText = true};
    for (const std::string& heading : table.headings) {
        results.columns.push_back({toQt(heading)});
    }
    for (const std::vector<std::string>& row : table.rows) {
        std::vector<Cell>& cells = results.rows.emplace_back();
        for (const std::string& text : row) {
            Cell& cell = cells.emplace_back(Cell{text == "-" ? formatFigure({}) : toQt(text)});
            if (const auto match = leadingNumber.match(cell.text); match.hasMatch()) {
                cell.number = match.captured(1).toDouble();
            }
        }
    }
    std::ranges::transform(table.notes, std::back_inserter(results.notes), toQt);
    return results;
}

class ResultTable::Model : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    const Results& results() const { return results_; }

    void setResults(Results results) {
        beginResetModel();
        results_ = std::move(results);
        endResetModel();
    }

    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(results_.rows.size());
    }
    int columnCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(results_.columns.size());
    }

    QVariant data(const QModelIndex& index, int role) const override {
        const Cell& cell = cellOf(results_.rows[index.row()], index.column());
        if (role == Qt::DisplayRole) {
            return cell.text;
        }
        if (role == Qt::ToolTipRole && (!cell.toolTip.isEmpty() || cell.text.size() > 30)) {
            return plainToolTip(cell.toolTip.isEmpty() ? cell.text : cell.toolTip);
        }
        if (role == Qt::TextAlignmentRole) {
            return alignmentOf(cell);
        }
        if (role == Qt::FontRole && index.row() == results_.bestRow) {
            return boldFont({});
        }
        if (cell.shade > 0 && (role == Qt::BackgroundRole || role == Qt::ForegroundRole)) {
            const QColor fill = blend(theme().background, theme().series(0), cell.shade);
            return role == Qt::BackgroundRole ? fill : inkOn(fill);
        }
        return {};
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        if (orientation != Qt::Horizontal || section >= std::ssize(results_.columns)) {
            return {};
        }
        const Column& column = results_.columns[section];
        if (role == Qt::ToolTipRole && !column.definition.isEmpty()) {
            return plainToolTip(column.definition);
        }
        if (role == Qt::TextAlignmentRole && !results_.rows.empty()) {
            return alignmentOf(cellOf(results_.rows.front(), section));
        }
        const QString padded = ' ' + QString(column.title).replace('\n', " \n ") + ' ';
        return role == Qt::DisplayRole ? padded : QVariant();
    }

private:
    static int alignmentOf(const Cell& cell) {
        const bool numeric = cell.number || cell.text == formatFigure({});
        return (Qt::AlignVCenter | (numeric ? Qt::AlignRight : Qt::AlignLeft)).toInt();
    }

    Results results_;
};

class ResultTable::Sorter : public QSortFilterProxyModel {
public:
    using QSortFilterProxyModel::QSortFilterProxyModel;

protected:
    bool lessThan(const QModelIndex& first, const QModelIndex& second) const override {
        const auto& rows = static_cast<const Model*>(sourceModel())->results().rows;
        const Cell& a = cellOf(rows[first.row()], first.column());
        const Cell& b = cellOf(rows[second.row()], second.column());
        if (a.number.has_value() != b.number.has_value()) {
            return a.number.has_value() == (sortOrder() == Qt::AscendingOrder); // Numbers first.
        }
        return a.number ? *a.number < *b.number : a.text < b.text;
    }
};

void styleAsList(QTableView& table) {
    table.setSelectionBehavior(QTableView::SelectRows);
    table.setShowGrid(false);
    table.setWordWrap(false);
    table.setTabKeyNavigation(false);
    table.setHorizontalScrollMode(QTableView::ScrollPerPixel);
    table.verticalHeader()->hide();
    table.verticalHeader()->setDefaultSectionSize(table.fontMetrics().height() + 8);
    table.horizontalHeader()->setHighlightSections(false);
}

ResultTable::ResultTable(QWidget* parent)
    : QTableView(parent), model_(new Model(this)), sorter_(new Sorter(this)) {
    sorter_->setSourceModel(model_);
    setModel(sorter_);
    setItemDelegate(new PaddedCells(this));
    styleAsList(*this);
    horizontalHeader()->setResizeContentsPrecision(40);
    horizontalHeader()->setMaximumSectionSize(40 * fontMetrics().height());
    horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    setSortingEnabled(true);
    connect(this, &QTableView::activated, this,
            [this](const QModelIndex& index) { emit rowActivated(rowOfResults(index.row())); });
}

void ResultTable::setResults(Results results) {
    const std::optional<int> chosen = chosenRow();
    setAccessibleName(results.title);
    model_->setResults(std::move(results));
    resizeColumnsToContents();
    if (horizontalHeader()->stretchLastSection()) { // Resizing has undone the stretch.
        horizontalHeader()->setStretchLastSection(false);
        horizontalHeader()->setStretchLastSection(true);
    }
    if (chosen) {
        restoring_ = true;
        setAutoScroll(false);
        chooseRow(*chosen);
        setAutoScroll(true);
        restoring_ = false;
    }
}

const Results& ResultTable::results() const {
    return model_->results();
}

std::optional<int> ResultTable::chosenRow() const {
    const QModelIndex current = currentIndex();
    return current.isValid() ? std::optional(rowOfResults(current.row())) : std::nullopt;
}

void ResultTable::chooseRow(int row) {
    selectionModel()->setCurrentIndex(sorter_->mapFromSource(model_->index(row, 0)),
                                      QItemSelectionModel::ClearAndSelect |
                                          QItemSelectionModel::Rows);
}

std::optional<int> ResultTable::topRow() const {
    return results().rows.empty() ? std::nullopt : std::optional(rowOfResults(0));
}

int ResultTable::rowOfResults(int shownRow) const {
    return sorter_->mapToSource(sorter_->index(shownRow, 0)).row();
}

std::vector<int> ResultTable::rowsAsShown() const {
    std::vector<int> rows(sorter_->rowCount());
    for (int row = 0; row < std::ssize(rows); ++row) {
        rows[row] = rowOfResults(row);
    }
    return rows;
}

Exportable ResultTable::exportable() const {
    const auto shown = std::make_shared<const Results>(results());
    const std::vector<int> rows = rowsAsShown();
    return {.title = shown->title,
            .csv =
                [shown, rows] {
                    return shown->exportsText ? QString::fromStdString(csvOf(textOf(*shown, rows)))
                                              : writeResults(*shown, rows, ',');
                },
            .table = [shown, rows] { return textOf(*shown, rows); }};
}

void ResultTable::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
    QTableView::currentChanged(current, previous);
    if (current.isValid() && current.row() != previous.row() && !restoring_) {
        emit rowChosen(rowOfResults(current.row()));
    }
}

void ResultTable::copyRows() const {
    std::vector<int> rows;
    for (int row = 0; row < sorter_->rowCount(); ++row) {
        if (!selectionModel()->hasSelection() || selectionModel()->isRowSelected(row)) {
            rows.push_back(rowOfResults(row));
        }
    }
    QGuiApplication::clipboard()->setText(writeResults(results(), rows, '\t'));
}

void ResultTable::paintEvent(QPaintEvent* event) {
    QTableView::paintEvent(event);
    if (results().rows.empty()) {
        QPainter painter(viewport());
        painter.setPen(theme().mutedText);
        painter.drawText(viewport()->rect().adjusted(16, 8, -16, -8),
                         Qt::AlignCenter | Qt::TextWordWrap, results().hint);
    }
}

void ResultTable::keyPressEvent(QKeyEvent* event) {
    if (event->matches(QKeySequence::Copy)) {
        copyRows();
    } else {
        QTableView::keyPressEvent(event);
    }
}

void ResultTable::contextMenuEvent(QContextMenuEvent* event) {
    QMenu menu(this);
    menu.addAction(Tr::tr("&Copy"), this, &ResultTable::copyRows);
    addExportActions(menu, this, exportable());
    QMenu* sortBy = menu.addMenu(Tr::tr("&Sort by"));
    for (int column = 0; column < std::ssize(results().columns); ++column) {
        const bool again = horizontalHeader()->sortIndicatorSection() == column &&
                           horizontalHeader()->sortIndicatorOrder() == Qt::AscendingOrder;
        sortBy->addAction(withoutMnemonics(results().columns[column].title.simplified()), this,
                          [this, column, again] {
                              sortByColumn(column,
                                           again ? Qt::DescendingOrder : Qt::AscendingOrder);
                          });
    }
    menu.exec(event->globalPos());
}

} // namespace tightrope::ui
