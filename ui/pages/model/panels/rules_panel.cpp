#include "ui/pages/model/panels/rules_panel.h"

#include "ui/pages/model/model_edits.h"
#include "ui/support/numbers.h"
#include "ui/support/theme.h"

#include <tightrope/model/editing/rule_words.h>

#include <QAction>

#include <cmath>

namespace tightrope::ui {

class RulesPanel::Model : public ItemRows {
public:
    enum Place { Name, Strength, Exact, Rounded, Variables };

    explicit Model(ModelSession& session)
        : ItemRows({{Tr::tr("Rule"), Tr::tr("Clear its box to switch it off.")},
                    {Tr::tr("Strength"),
                     Tr::tr("How much better it scores to keep it than to break it.")},
                    {Tr::tr("Exact"), Tr::tr("How it fares in a best assignment, or in the best "
                                             "one found. A plain table gives its score.")},
                    {Tr::tr("Rounded"), Tr::tr("How it fares in the rounded answer.")},
                    {Tr::tr("Variables"), Tr::tr("The variables that it is over.")}}),
          session_(session) {}

    void reload() override {
        graph_ = session_.model().graph;
        answer_ = session_.latestAnswer();
        std::vector<int> factors;
        for (int factor = 0; factor < graph_->factorCount(); ++factor) {
            if (graph_->scope(factor).size() != 1 || graph_->isWide(factor) ||
                graph_->isSwitchedOff(factor) || graph_->rules().contains(factor)) {
                factors.push_back(factor);
            }
        }
        std::ranges::stable_partition(factors, [this](int factor) {
            return graph_->isWide(factor) || graph_->rules().contains(factor);
        });
        setItems(std::move(factors));
        setTitle(Exact, !answer_ || answer_->exact().empty() || answer_->exactIsProven()
                            ? Tr::tr("Exact")
                            : Tr::tr("Best found"));
    }

    Qt::ItemFlags flags(const QModelIndex& index) const override {
        return ItemRows::flags(index) |
               (index.column() == Name ? Qt::ItemIsUserCheckable : Qt::NoItemFlags);
    }

    QVariant data(const QModelIndex& index, int role) const override {
        const int factor = itemAt(index.row());
        if (role == Qt::CheckStateRole && index.column() == Name) {
            return graph_->isSwitchedOff(factor) ? Qt::Unchecked : Qt::Checked;
        }
        if (role == Qt::ForegroundRole &&
            (graph_->isSwitchedOff(factor) || session_.looksStale())) {
            return theme().mutedText;
        }
        return role == Qt::DisplayRole   ? text(factor, index.column())
               : role == Qt::ToolTipRole ? plainToolTip(text(factor, index.column()))
                                         : QVariant();
    }

    bool setData(const QModelIndex& index, const QVariant& /*value*/, int role) override {
        const std::vector<int> selected = session_.selection().factors;
        const int factor = itemAt(index.row());
        if (role == Qt::CheckStateRole) {
            toggleSwitchedOff(session_, std::ranges::binary_search(selected, factor)
                                            ? selected
                                            : std::vector{factor});
        }
        return role == Qt::CheckStateRole;
    }

private:
    QString text(int factor, int column) const {
        const std::optional<RuleChoice> rule = ruleOf(*graph_, factor);
        if (column == Name) {
            const bool addsRule = rule && graph_->hasFactorName(factor);
            return toQt(factorTitle(*graph_, factor) +
                        (addsRule ? " (" + ruleInWords(*graph_, factor) + ')' : ""));
        }
        if (column == Strength) {
            return !rule                        ? Tr::tr("table")
                   : !hasStrength(*rule)        ? Tr::tr("listed")
                   : std::isinf(rule->strength) ? Tr::tr("hard")
                                                : QString::number(rule->strength);
        }
        if (column == Variables) {
            return toQt(namesInBrief(*graph_, graph_->scope(factor)));
        }
        const auto states = !answer_          ? std::span<const int>()
                            : column == Exact ? answer_->exact()
                                              : answer_->rounded();
        if (states.empty()) {
            return {};
        }
        const double score = graph_->factorScore(factor, states);
        if (!rule || !hasStrength(*rule) || rule->strength <= 0) {
            return formatScore(score);
        }
        const FactorPreset* preset = presetNamed(rule->preset);
        const double best =
            preset == nullptr || std::isinf(rule->strength) ? 0 : preset->best * rule->strength;
        // Scaling a table and scaling its strength may round differently.
        return score >= best - 1e-9 * std::abs(best) ? Tr::tr("kept") : Tr::tr("× broken");
    }

    ModelSession& session_;
    std::shared_ptr<const FactorGraph> graph_;
    SharedAnswer answer_;
};

RulesPanel::RulesPanel(ModelSession& session)
    : ListPanel(
          session, Tr::tr("Rules"), new Model(session), &Selection::factors,
          Tr::tr(
              "Select some variables and choose a rule under Factor. The rules are listed here.")) {
    table_->addAction(actionText(ActionId::SwitchOff), this,
                      [this] { toggleSwitchedOff(session_, session_.selection().factors); });
    QAction* remove = table_->addAction(actionText(ActionId::Delete), this,
                                        [this] { deleteSelection(session_); });
    remove->setShortcut(QKeySequence::Delete);
    remove->setShortcutContext(Qt::WidgetShortcut);
}

} // namespace tightrope::ui
