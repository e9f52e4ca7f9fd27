#include "ui/pages/model/state_list.h"

#include "ui/pages/model/model_edits.h"
#include "ui/pages/model/questions/inquiry.h"
#include "ui/pages/model/questions/question_words.h"
#include "ui/support/labels.h"

#include <tightrope/model/editing/state_edits.h>

#include <QHeaderView>
#include <QScopedValueRollback>

#include <algorithm>
#include <numeric>

namespace tightrope::ui {
namespace {

enum StateColumn { StateNameColumn, ClampColumn, ForbidColumn, CostColumn };

} // namespace

StateList::StateList(ModelSession& session) : QTableWidget(0, 4), session_(session) {
    setAccessibleName(Tr::tr("States"));
    setHorizontalHeaderLabels({Tr::tr("State"), Tr::tr("Clamp"), Tr::tr("Forbid"), Tr::tr("Cost")});
    horizontalHeaderItem(CostColumn)
        ->setToolTip(plainToolTip(Tr::tr("How far the best score falls if the variable must take "
                                         "this state. Click a cost to see why.")));
    horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    horizontalHeader()->setSectionResizeMode(StateNameColumn, QHeaderView::Stretch);
    horizontalHeader()->setHighlightSections(false);
    verticalHeader()->hide();
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
    setSelectionMode(SingleSelection);
    setSelectionBehavior(SelectRows);
    setEditTriggers(DoubleClicked | EditKeyPressed | AnyKeyPressed);
    setTabKeyNavigation(false);
    connect(this, &QTableWidget::itemChanged, this, [this](const QTableWidgetItem* changed) {
        if (!filling_) {
            apply(changed->row(), changed->column(), changed->text().trimmed());
        }
    });
    connect(this, &QTableWidget::cellClicked, this, [this](int state, int column) {
        if (column == CostColumn) {
            emit session_.whyNotRequested(variables_[0], state);
        }
    });
    connect(&session_.inquiry(), &Inquiry::costsChanged, this, &StateList::showCosts);
}

void StateList::showCosts() {
    const QScopedValueRollback quiet(filling_, true);
    Inquiry& inquiry = session_.inquiry();
    setColumnHidden(CostColumn, variables_.size() != 1);
    if (variables_.size() != 1 ||
        !std::ranges::binary_search(session_.selection().variables, variables_[0]) ||
        variables_[0] >= session_.graph().variableCount()) {
        return;
    }
    inquiry.glanceAtCosts(variables_[0]);
    for (int state = 0; state < std::min(rowCount(), session_.graph().states(variables_[0]));
         ++state) {
        auto* cell = new QTableWidgetItem(costInWords(inquiry, variables_[0], state));
        cell->setFlags(Qt::ItemIsEnabled | Qt::ItemIsSelectable);
        cell->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
        setItem(state, CostColumn, cell);
    }
}

void StateList::setVariables(const std::vector<int>& variables) {
    const QScopedValueRollback quiet(filling_, true);
    variables_ = variables;
    const FactorGraph& graph = session_.graph();
    constexpr int mostListed = 1000;
    setRowCount(std::min(graph.states(variables[0]), mostListed));
    const auto cell = [this](int row, int column) {
        if (item(row, column) == nullptr) {
            setItem(row, column, new QTableWidgetItem);
            item(row, column)
                ->setFlags(
                    Qt::ItemIsEnabled | Qt::ItemIsSelectable |
                    (column == StateNameColumn ? Qt::ItemIsEditable : Qt::ItemIsUserCheckable));
        }
        return item(row, column);
    };
    const auto share = [&variables](const auto& holds) {
        const auto count = std::ranges::count_if(variables, holds);
        return count == 0                       ? Qt::Unchecked
               : count == std::ssize(variables) ? Qt::Checked
                                                : Qt::PartiallyChecked;
    };
    for (int state = 0; state < rowCount(); ++state) {
        cell(state, StateNameColumn)->setText(toQt(graph.stateName(variables[0], state)));
        cell(state, ClampColumn)->setCheckState(share([&](int each) {
            return graph.clampedState(each) == state;
        }));
        cell(state, ForbidColumn)->setCheckState(share([&](int each) {
            return !graph.isAllowed(each, state);
        }));
    }
    showCosts();
    setFixedHeight(horizontalHeader()->sizeHint().height() + 2 * frameWidth() +
                   std::min(rowCount(), 5) * verticalHeader()->defaultSectionSize());
}

void StateList::moveState(int step) {
    const int from = currentRow();
    std::vector<int> order = presentOrder();
    if (from >= 0 && from + step >= 0 && from + step < std::ssize(order)) {
        std::swap(order[from], order[from + step]);
        rearrangeStates(session_, Tr::tr("Move a state"), std::vector(variables_), order);
        setCurrentCell(from + step, StateNameColumn);
    }
}

void StateList::removeState() {
    std::vector<int> order = presentOrder();
    if (std::erase(order, currentRow()) > 0) {
        rearrangeStates(session_, Tr::tr("Remove a state"), std::vector(variables_), order);
    }
}

std::vector<int> StateList::presentOrder() const {
    std::vector<int> order(session_.graph().states(variables_[0]));
    std::iota(order.begin(), order.end(), 0);
    return order;
}

void StateList::closeEditor(QWidget* editor, QAbstractItemDelegate::EndEditHint hint) {
    QTableWidget::closeEditor(editor, hint);
    if (hint == QAbstractItemDelegate::SubmitModelCache && currentRow() + 1 < rowCount()) {
        setCurrentCell(currentRow() + 1, StateNameColumn); // Enter goes on to the next name.
    }
}

void StateList::apply(int state, int column, const QString& text) {
    const std::vector<int> variables = variables_;
    if (column == ClampColumn) {
        toggleClamps(session_, variables, state);
    } else if (column == ForbidColumn) {
        toggleForbidden(session_, variables, state);
    } else {
        session_.editGraph(Tr::tr("Rename a state"), [&](FactorGraph& graph) {
            renameState(graph, variables, state, text.toStdString());
        });
    }
    setVariables(variables); // Takes back whatever was refused.
}

} // namespace tightrope::ui
