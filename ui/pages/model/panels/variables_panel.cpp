#include "ui/pages/model/panels/variables_panel.h"

#include "ui/support/numbers.h"
#include "ui/support/theme.h"
#include "ui/views/export_dialog.h"

#include <tightrope/experiment/project/scenarios.h>
#include <tightrope/io/tables/exploration_csv.h>

#include <QAction>
#include <QHeaderView>

#include <algorithm>
#include <numeric>

namespace tightrope::ui {

class VariablesPanel::Model : public ItemRows {
public:
    enum Place { Name, Fractionality, Rounded, Exact, Truth, Relaxed };

    explicit Model(ModelSession& session)
        : ItemRows(
              {{Tr::tr("Variable"), Tr::tr("Sorts in the model's own order.")},
               {Tr::tr("Undecided"),
                Tr::tr("The fractionality: 1 minus the variable's largest marginal.")},
               {Tr::tr("Rounded"), Tr::tr("The state after the scheme chosen under Rounding.")},
               {Tr::tr("Exact"),
                Tr::tr("The state in a best assignment, or in the best one found.")},
               {Tr::tr("Truth"),
                Tr::tr("The state that the data was made from, or labelled with.")},
               {Tr::tr("Relaxed marginals"),
                Tr::tr("The states that have any weight in the relaxed solution. The weights are "
                       "not probabilities.")}}),
          session_(session) {}

    void reload() override {
        model_ = session_.model();
        onTrial_ = variablesOnTrial(model_);
        answer_ = session_.latestAnswer();
        setItems(sortedVariables());
        setTitle(Exact, assignment(Exact).empty() || answer_->exactIsProven()
                            ? Tr::tr("Exact")
                            : Tr::tr("Best found"));
    }

    void sort(int column, Qt::SortOrder order) override {
        sortedBy_ = column;
        descending_ = order == Qt::DescendingOrder;
        reload();
    }

    QVariant data(const QModelIndex& index, int role) const override {
        if (role == Qt::ForegroundRole && session_.looksStale()) {
            return theme().mutedText;
        }
        return role == Qt::DisplayRole ? text(itemAt(index.row()), index.column()) : QVariant();
    }

    /// It holds its own data, for another thread to call.
    std::function<QString()> csv() const {
        return [model = model_, answer = answer_, rounded = assignment(Rounded),
                exact = assignment(Exact)] {
            return QString::fromStdString(
                variablesCsv(*model.graph, answer ? answer->marginals() : std::span<const double>(),
                             {{"rounded", rounded},
                              {answer && answer->exactIsProven() ? "exact" : "best found", exact},
                              {"truth", model.truth}}));
        };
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
                   (std::ranges::binary_search(onTrial_, variable) ? Tr::tr(" (on trial)")
                    : graph.clampedState(variable)                 ? Tr::tr(" (observed)")
                                                                   : "");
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

    std::vector<int> sortedVariables() const {
        std::vector<int> order(model_.graph->variableCount());
        std::iota(order.begin(), order.end(), 0);
        const auto states = assignment(sortedBy_);
        std::vector<float> keys(order.size());
        for (const int variable : order) {
            const bool byWeight = sortedBy_ == Fractionality || sortedBy_ == Relaxed;
            const double key =
                sortedBy_ == Name ? variable
                : byWeight ? (weights(variable).empty() ? 0 : fractionality(weights(variable)))
                : states.empty() ? 0
                                 : states[variable];
            keys[variable] = static_cast<float>(descending_ ? -key : key);
        }
        if (!std::ranges::is_sorted(keys)) {
            std::ranges::stable_sort(order, {}, [&keys](int variable) { return keys[variable]; });
        }
        return order;
    }

    ModelSession& session_;
    ProjectModel model_;
    std::vector<int> onTrial_;
    std::shared_ptr<const Answer> answer_;
    int sortedBy_ = Fractionality;
    bool descending_ = true;
};

VariablesPanel::VariablesPanel(ModelSession& session)
    : ListPanel(session, Tr::tr("Variables"), new Model(session), &Selection::variables,
                Tr::tr("Each variable's answers will be listed here, the most fractional first.")) {
    table_->horizontalHeader()->setSortIndicator(Model::Fractionality, Qt::DescendingOrder);
    table_->setSortingEnabled(true);
    connect(&session_, &ModelSession::casesChanged, this, &VariablesPanel::invalidate);
    table_->addAction(Tr::tr("Export as CSV…"), this, [this] {
        askToExport(this, {.title = Tr::tr("Variables"),
                           .csv = static_cast<Model*>(table_->model())->csv()});
    });
}

void VariablesPanel::refresh() {
    ListPanel::refresh();
    table_->setColumnHidden(Model::Truth, session_.model().truth.empty());
}

} // namespace tightrope::ui
