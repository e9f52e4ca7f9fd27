#include "ui/pages/model/panels/variables_panel.h"

#include "ui/support/layouts.h"
#include "ui/support/numbers.h"
#include "ui/support/theme.h"
#include "ui/views/export_dialog.h"
#include "ui/views/tables/result_table.h"

#include <tightrope/io/tables/exploration_csv.h>

#include <QAction>
#include <QHeaderView>
#include <QScopedValueRollback>

#include <algorithm>
#include <array>
#include <numeric>

namespace tightrope::ui {

class VariablesPanel::Model : public QAbstractTableModel {
public:
    enum Column { Name, Fractionality, Rounded, Exact, Truth, Relaxed, ColumnCount };

    Model(ModelSession& session, QObject* parent)
        : QAbstractTableModel(parent), session_(session) {}

    int variableAt(int row) const { return order_[row]; }

    void reload() {
        const bool resized = std::ssize(order_) != session_.graph().variableCount();
        if (resized) {
            beginResetModel();
        }
        model_ = session_.model();
        answer_ = session_.latestAnswer();
        arrange();
        if (resized) {
            endResetModel();
        } else if (!order_.empty()) {
            emit dataChanged(index(0, 0), index(rowCount({}) - 1, ColumnCount - 1));
        }
        emit headerDataChanged(Qt::Horizontal, Exact, Exact);
    }

    void sort(int column, Qt::SortOrder order) override {
        sortedBy_ = column;
        descending_ = order == Qt::DescendingOrder;
        reload();
    }

    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(order_.size());
    }
    int columnCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : ColumnCount;
    }

    QVariant data(const QModelIndex& index, int role) const override {
        if (role == Qt::ForegroundRole && session_.looksStale()) {
            return theme().mutedText;
        }
        return role == Qt::DisplayRole ? text(order_[index.row()], index.column()) : QVariant();
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        static const std::array<std::pair<QString, QString>, ColumnCount> headings{{
            {Tr::tr("Variable"), Tr::tr("Sorts in the model's own order")},
            {Tr::tr("Fractionality"), Tr::tr("1 minus the variable's largest marginal")},
            {Tr::tr("Rounded"), Tr::tr("The state with the largest marginal")},
            {Tr::tr("Exact"), Tr::tr("The state in a best assignment")},
            {Tr::tr("Truth"), Tr::tr("The state that the data was made from, or labelled with")},
            {Tr::tr("Relaxed marginals"),
             Tr::tr("The states that have any weight in the relaxed solution")},
        }};
        if (orientation != Qt::Horizontal || (role != Qt::DisplayRole && role != Qt::ToolTipRole)) {
            return {};
        }
        if (section == Exact && answer_ && !answer_->exact().empty() && !answer_->exactIsProven()) {
            return Tr::tr("Best found");
        }
        return role == Qt::DisplayRole ? headings[section].first : headings[section].second;
    }

    QString csv() const {
        const bool proven = answer_ && answer_->exactIsProven();
        return QString::fromStdString(
            variablesCsv(*model_.graph, answer_ ? answer_->marginals() : std::span<const double>(),
                         {{"rounded", assignment(Rounded)},
                          {proven ? "exact" : "best found", assignment(Exact)},
                          {"truth", model_.truth}}));
    }

private:
    std::span<const double> weights(int variable) const {
        return !answer_ || answer_->marginals().empty()
                   ? std::span<const double>()
                   : answer_->problem->coordinates->ofVariable(answer_->marginals(), variable);
    }

    std::span<const int> assignment(int column) const {
        return column == Truth   ? model_.truth
               : !answer_        ? std::span<const int>()
               : column == Exact ? answer_->exact()
                                 : answer_->rounded();
    }

    QString text(int variable, int column) const {
        const FactorGraph& graph = *model_.graph;
        const auto marginals = weights(variable);
        if (column == Name) {
            return toQt(graph.variableName(variable)) +
                   (graph.clampedState(variable) ? Tr::tr(" (clamped)") : "");
        }
        if (column == Fractionality) {
            return marginals.empty() ? "" : formatMarginal(fractionality(marginals));
        }
        if (column != Relaxed) {
            const auto states = assignment(column);
            return states.empty() ? "" : toQt(graph.stateName(variable, states[variable]));
        }
        QStringList parts;
        for (int state = 0; state < std::ssize(marginals) && parts.size() < 12; ++state) {
            if (const QString weight = formatMarginal(marginals[state]); weight != "0") {
                parts << toQt(graph.stateName(variable, state)) + ": " + weight;
            }
        }
        return parts.join("    ");
    }

    void arrange() {
        order_.resize(model_.graph->variableCount());
        std::iota(order_.begin(), order_.end(), 0);
        const auto states = assignment(sortedBy_);
        std::vector<float> keys(order_.size());
        for (const int variable : order_) {
            const bool byWeight = sortedBy_ == Fractionality || sortedBy_ == Relaxed;
            const double key =
                sortedBy_ == Name ? variable
                : byWeight ? (weights(variable).empty() ? 0 : fractionality(weights(variable)))
                : states.empty() ? 0
                                 : states[variable];
            keys[variable] = static_cast<float>(descending_ ? -key : key);
        }
        if (!std::ranges::is_sorted(keys)) {
            std::ranges::stable_sort(order_, {}, [&keys](int variable) { return keys[variable]; });
        }
    }

    ModelSession& session_;
    ProjectModel model_;
    std::shared_ptr<const Answer> answer_;
    std::vector<int> order_;
    int sortedBy_ = Fractionality;
    bool descending_ = true;
};

VariablesPanel::VariablesPanel(ModelSession& session)
    : Panel(session), model_(new Model(session, this)) {
    table_->setModel(model_);
    table_->setAccessibleName(Tr::tr("Variables"));
    table_->setObjectName("Variables");
    styleAsList(*table_);
    table_->setAlternatingRowColors(true);
    table_->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
    table_->horizontalHeader()->setStretchLastSection(true);
    table_->setFrameShape(QFrame::NoFrame);
    table_->horizontalHeader()->setDefaultSectionSize(120);
    table_->horizontalHeader()->setSortIndicator(Model::Fractionality, Qt::DescendingOrder);
    table_->setSortingEnabled(true);
    table_->setContextMenuPolicy(Qt::ActionsContextMenu);
    table_->addAction(Tr::tr("Export as CSV…"), this, [this] {
        askToExport(this, {.title = Tr::tr("Variables"), .csv = [this] { return model_->csv(); }});
    });
    hint_->setAlignment(Qt::AlignCenter);
    setLayout(inset(down({table_, hint_})));

    connect(&session_, &ModelSession::answerChanged, this, &VariablesPanel::invalidate);
    connect(&session_, &ModelSession::problemChanged, this, &VariablesPanel::invalidate);
    connect(&session_, &ModelSession::selectionChanged, this, &VariablesPanel::showSelection);
    connect(table_->horizontalHeader(), &QHeaderView::sortIndicatorChanged, this,
            &VariablesPanel::showSelection);
    connect(table_, &QTableView::activated, this, [this](const QModelIndex& index) {
        emit variableChosen(model_->variableAt(index.row()));
    });
    connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
        if (linking_) {
            return;
        }
        const QScopedValueRollback quiet(linking_, true);
        std::set<int> variables;
        for (const QItemSelectionRange& range : table_->selectionModel()->selection()) {
            for (int row = range.top(); row <= range.bottom(); ++row) {
                variables.insert(model_->variableAt(row));
            }
        }
        session_.select({{variables.begin(), variables.end()}, {}});
    });
}

void VariablesPanel::refresh() {
    {
        const QScopedValueRollback quiet(linking_, true);
        model_->reload();
    }
    table_->setVisible(session_.graph().variableCount() > 0);
    hint_->setVisible(session_.graph().variableCount() == 0);
    table_->setColumnHidden(Model::Truth, session_.model().truth.empty());
    showSelection();
}

void VariablesPanel::showSelection() {
    if (linking_) {
        return;
    }
    const QScopedValueRollback quiet(linking_, true);
    const std::vector<int>& selected = session_.selection().variables;
    const int rows = selected.empty() ? 0 : model_->rowCount({});
    const auto isSelected = [&](int row) {
        return std::ranges::binary_search(selected, model_->variableAt(row));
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
                {model_->index(first, 0), model_->index(row - 1, Model::ColumnCount - 1)});
        }
    }
    table_->selectionModel()->select(ranges, QItemSelectionModel::ClearAndSelect);
}

} // namespace tightrope::ui
