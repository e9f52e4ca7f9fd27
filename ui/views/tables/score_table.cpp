#include "ui/views/tables/score_table.h"

#include "ui/support/labels.h"
#include "ui/support/numbers.h"
#include "ui/support/theme.h"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>

#include <algorithm>
#include <cmath>

namespace tightrope::ui {
namespace {

constexpr int marginalRole = Qt::UserRole;
constexpr int staleRole = Qt::UserRole + 1;
/// The entry in two digits fewer, for a narrow column.
constexpr int briefRole = Qt::UserRole + 2;

/// Five significant digits, and more where the entries differ only far behind a shared offset.
int digitsFor(const ScoreSheet& sheet) {
    double low = -forbidden;
    double high = forbidden;
    for (const double score : sheet.scores) {
        low = std::isfinite(score) ? std::min(low, score) : low;
        high = std::isfinite(score) ? std::max(high, score) : high;
    }
    const double offset = high > low ? std::max(-low, high) / (high - low) : 1;
    return std::clamp(5 + static_cast<int>(std::log10(offset)), 5, 17);
}

/// The score on the first line; on the second, the marginal over a bar of its size.
class ScoreCell : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        painter->save();
        if (option.state.testFlag(QStyle::State_Selected)) {
            painter->fillRect(option.rect, blend(theme().background, theme().accent, 0.16));
        }
        if (option.state.testFlag(QStyle::State_HasFocus)) {
            painter->setPen(theme().accent);
            painter->drawRect(option.rect.adjusted(0, 0, -1, -1));
        }
        QRect words = option.rect.adjusted(2, 1, -2, -2);
        if (const QVariant marginal = index.data(marginalRole); marginal.isValid()) {
            QRect bar = words;
            bar.setTop(words.center().y() + 2);
            words.setBottom(bar.top() - 1);
            const QColor fill =
                index.data(staleRole).toBool() ? theme().mutedText : theme().relaxed;
            painter->fillRect(bar, blend(theme().background, theme().grid, 0.35));
            painter->fillRect(
                QRectF(bar.topLeft(), QSizeF(bar.width() * marginal.toDouble(), bar.height())),
                blend(theme().background, fill, 0.4));
            painter->setPen(index.data(staleRole).toBool() ? theme().mutedText : theme().text);
            QFont small = option.font;
            small.setPointSizeF(small.pointSizeF() * 0.85);
            painter->setFont(small);
            painter->drawText(bar, Qt::AlignRight | Qt::AlignVCenter,
                              "μ " + formatMarginal(marginal.toDouble()));
        }
        painter->setFont(option.font);
        painter->setPen(theme().text);
        const QString whole = index.data().toString();
        painter->drawText(words, Qt::AlignRight | Qt::AlignVCenter,
                          option.fontMetrics.horizontalAdvance(whole) <= words.width()
                              ? whole
                              : index.data(briefRole).toString());
        painter->restore();
    }
};

/// Lies over the corner where the two kinds of heading meet.
class HeadingCorner : public QWidget {
public:
    HeadingCorner(const RowHeadings& rows, QWidget* parent) : QWidget(parent), rows_(rows) {
        setAttribute(Qt::WA_TransparentForMouseEvents);
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        rows_.paintCorner(painter, rect());
    }

private:
    const RowHeadings& rows_;
};

} // namespace

class ScoreTable::Model : public QAbstractTableModel {
public:
    explicit Model(ScoreTable* table) : QAbstractTableModel(table), table_(*table) {}

    const ScoreSheet& sheet() const { return sheet_; }

    void setSheet(ScoreSheet sheet) {
        digits_ = sheet.isWhole ? 19 : digitsFor(sheet);
        if (sheet.columns() != sheet_.columns() || sheet.scores.size() != sheet_.scores.size()) {
            beginResetModel();
            sheet_ = std::move(sheet);
            endResetModel();
        } else if (sheet_ = std::move(sheet); rowCount({}) > 0) {
            // Announcing new data would also overwrite what is being typed.
            table_.viewport()->update();
            emit headerDataChanged(Qt::Horizontal, 0, columnCount({}) - 1);
            emit headerDataChanged(Qt::Vertical, 0, rowCount({}) - 1);
        }
    }

    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(sheet_.scores.size()) / sheet_.columns();
    }
    int columnCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : sheet_.columns();
    }
    Qt::ItemFlags flags(const QModelIndex& index) const override {
        return index.isValid() ? QAbstractTableModel::flags(index) | Qt::ItemIsEditable
                               : Qt::NoItemFlags;
    }

    QVariant data(const QModelIndex& index, int role) const override {
        const int entry = index.row() * sheet_.columns() + index.column();
        const double score = sheet_.scores[entry];
        if (score == -forbidden) {
            return {};
        }
        if (role == Qt::DisplayRole || role == Qt::EditRole) {
            return std::isnan(score) ? (role == Qt::EditRole ? "" : Tr::tr("mixed"))
                   : score == forbidden && sheet_.unit != TableUnit::Probability
                       ? "forbidden"
                       : QString::number(inUnit(score, sheet_.unit), 'g',
                                         role == Qt::EditRole ? std::max(15, digits_) : digits_);
        }
        if (role == briefRole) {
            return std::isnan(score) ? Tr::tr("mixed")
                   : score == forbidden
                       ? "×"
                       : QString::number(inUnit(score, sheet_.unit), 'g', digits_ - 2);
        }
        if (role == marginalRole && !sheet_.marginals.empty()) {
            return sheet_.marginals[entry];
        }
        if (role == Qt::ToolTipRole && !sheet_.marginals.empty()) {
            return Tr::tr("%1 %2, relaxed marginal %3")
                .arg(unitName(sheet_.unit), data(index, Qt::EditRole).toString())
                .arg(sheet_.marginals[entry]);
        }
        return role == staleRole ? sheet_.stale : QVariant();
    }

    bool setData(const QModelIndex& index, const QVariant& value, int role) override {
        const auto entries =
            table_.selectedEntries(index.row() * sheet_.columns() + index.column());
        if (role != Qt::EditRole || (value == data(index, role) && entries.size() == 1)) {
            return false;
        }
        emit table_.typed(entries, value.toString());
        return true;
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        if (role != Qt::DisplayRole && role != Qt::ToolTipRole) {
            return {};
        }
        const QString title = orientation == Qt::Horizontal ? sheet_.across.states.value(section)
                                                            : table_.rows_->titleOf(section);
        return role == Qt::ToolTipRole ? plainToolTip(title) : title;
    }

private:
    ScoreTable& table_;
    ScoreSheet sheet_;
    int digits_ = 0;
};

ScoreTable::ScoreTable(QWidget* parent)
    : QTableView(parent), model_(new Model(this)), corner_(new HeadingCorner(*rows_, this)) {
    setAccessibleName(Tr::tr("Table"));
    setVerticalHeader(rows_);
    setHorizontalHeader(columns_);
    setHorizontalScrollMode(ScrollPerPixel);
    setModel(model_);
    setItemDelegate(new ScoreCell(this));
    setTabKeyNavigation(false);
    setEditTriggers(DoubleClicked | EditKeyPressed | AnyKeyPressed);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    addAction(Tr::tr("Copy the table"), this, &ScoreTable::copy);
    addAction(Tr::tr("Paste"), this, [this] { emit pasted(QApplication::clipboard()->text()); });
    addAction(Tr::tr("Forbid the selected entries"), this, [this] {
        if (currentIndex().isValid()) {
            model_->setData(currentIndex(), "forbidden", Qt::EditRole);
        }
    });
}

void ScoreTable::setSheet(ScoreSheet sheet) {
    rows_->setVariables(sheet.rows);
    model_->setSheet(std::move(sheet));
    rows_->setDefaultSectionSize(std::max(
        rows_->rowHeight(), (model_->sheet().isWhole ? 1 : 2) * fontMetrics().height() + 6));
    fitColumns();
}

void ScoreTable::fitColumns() {
    constexpr int mostMeasured = 400;
    const ScoreSheet& sheet = model_->sheet();
    int needed = fontMetrics().horizontalAdvance("μ 0.00");
    for (int entry = 0; entry < std::min<int>(sheet.scores.size(), mostMeasured); ++entry) {
        const QModelIndex index = model_->index(entry / sheet.columns(), entry % sheet.columns());
        needed =
            std::max(needed, fontMetrics().horizontalAdvance(index.data(briefRole).toString()) + 5);
    }
    // Long headings must leave room for some numbers, so the table asks for it.
    constexpr int leastColumns = 3;
    constexpr int widestInLines = 30;
    // The scroll bar's place is kept free, or its coming would cut the last column.
    const int taken =
        rows_->sizeHint().width() + verticalScrollBar()->sizeHint().width() + 2 * frameWidth();
    setMinimumWidth(
        std::min(taken + leastColumns * needed, widestInLines * fontMetrics().height()));
    const int room = width() - taken;
    columns_->setVariable(sheet.across, std::max(needed, room / sheet.columns()), room,
                          rows_->cornerHeight());
    updateGeometries();
}

void ScoreTable::updateGeometries() {
    QTableView::updateGeometries();
    corner_->setGeometry(frameWidth(), frameWidth(), rows_->width(), columns_->height());
    corner_->raise();
    corner_->update();
}

void ScoreTable::resizeEvent(QResizeEvent* event) {
    QTableView::resizeEvent(event);
    fitColumns();
}

void ScoreTable::closeEditor(QWidget* editor, QAbstractItemDelegate::EndEditHint hint) {
    QTableView::closeEditor(editor, hint);
    if (const QModelIndex below = currentIndex().siblingAtRow(currentIndex().row() + 1);
        hint == QAbstractItemDelegate::SubmitModelCache && below.isValid()) {
        setCurrentIndex(below); // Enter goes down, as in a spreadsheet.
    }
}

void ScoreTable::scrollContentsBy(int dx, int dy) {
    QTableView::scrollContentsBy(dx, dy);
    columns_->viewport()->update(); // The variable's name stays in place.
}

std::vector<int> ScoreTable::selectedEntries(int including) const {
    std::vector<int> entries;
    for (const QModelIndex& index : selectedIndexes()) {
        entries.push_back(index.row() * model_->sheet().columns() + index.column());
    }
    return std::ranges::count(entries, including) > 0 ? entries : std::vector{including};
}

void ScoreTable::copy() const {
    const ScoreSheet& sheet = model_->sheet();
    QApplication::clipboard()->setText(
        QString::fromStdString(formatScores(sheet.scores, sheet.unit, sheet.columns()))
            .replace("-nan", "")
            .replace("nan", "")
            .replace("inf", "0"));
}

bool ScoreTable::event(QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride) {
        const auto* key = static_cast<QKeyEvent*>(event);
        if (key->matches(QKeySequence::Copy) || key->matches(QKeySequence::Paste) ||
            key->matches(QKeySequence::SelectAll)) {
            event->accept();
            return true;
        }
    }
    return QTableView::event(event);
}

void ScoreTable::keyPressEvent(QKeyEvent* event) {
    if (event->matches(QKeySequence::Copy)) {
        copy();
    } else if (event->matches(QKeySequence::Paste)) {
        emit pasted(QApplication::clipboard()->text());
    } else {
        QTableView::keyPressEvent(event);
    }
}

QString unitName(TableUnit unit) {
    return unit == TableUnit::Score  ? Tr::tr("Score")
           : unit == TableUnit::Cost ? Tr::tr("Cost")
                                     : Tr::tr("Probability");
}

} // namespace tightrope::ui
