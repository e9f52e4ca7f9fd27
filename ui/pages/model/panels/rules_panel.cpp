#include "ui/pages/model/panels/rules_panel.h"

#include "ui/pages/model/model_edits.h"
#include "ui/pages/model/questions/question_words.h"
#include "ui/support/theme.h"

#include <tightrope/model/editing/rule_words.h>

#include <QAction>

#include <cmath>

namespace tightrope::ui {
namespace {

using Ranking = RulesPanel::Ranking;

/// Null if there is no such answer, or if it is for other factors than the model now has.
const Losses* lossesIn(const SharedAnswer& answer, const FactorGraph& graph, Ranking which) {
    return !answer || answer->graph->factorCount() != graph.factorCount() ? nullptr
           : which == Ranking::Rounded ? answer->roundedLosses.get()
           : which == Ranking::Relaxed ? answer->relaxedLosses.get()
                                       : answer->exactLosses.get();
}

QString totalInWords(const SharedAnswer& answer, const FactorGraph& graph, Ranking which) {
    const Losses* losses = lossesIn(answer, graph, which);
    if (losses == nullptr) {
        return which == Ranking::None ? QString() : Tr::tr("There is no such answer.");
    }
    const QString subject = which == Ranking::Rounded   ? Tr::tr("The rounded answer")
                            : which == Ranking::Relaxed ? Tr::tr("The relaxed answer")
                            : answer->exactIsProven()   ? Tr::tr("The exact answer")
                                                        : Tr::tr("The best answer found");
    const auto isForbidden = [](const FactorLoss& each) { return each.loses == hardCost; };
    if (losses->total == hardCost) {
        return Tr::tr("%1 is forbidden by %Ln factor(s).", "",
                      std::ranges::count_if(losses->ranked, isForbidden))
            .arg(subject);
    }
    return losses->ranked.empty()
               ? Tr::tr("%1 gives every factor its best score.").arg(subject)
               : Tr::tr("%1 loses %2 in all, on %Ln factor(s).", "", std::ssize(losses->ranked))
                     .arg(subject, formatPoints(losses->total));
}

} // namespace

class RulesPanel::Model : public ItemRows {
public:
    enum Place { Name, Strength, Exact, Rounded, Relaxed, Variables };

    Ranking ranking = Ranking::None;

    explicit Model(ModelSession& session)
        : ItemRows(
              {{Tr::tr("Rule"), Tr::tr("Clear its box to switch it off.")},
               {Tr::tr("Strength"),
                Tr::tr("How much better it scores to keep it than to break it.")},
               {Tr::tr("Exact"), Tr::tr("How far a best assignment, or the best one found, holds "
                                        "it below its own best score.")},
               {Tr::tr("Rounded"), Tr::tr("The same for the rounded answer.")},
               {Tr::tr("Relaxed"), Tr::tr("The same on average, under the relaxed marginals.")},
               {Tr::tr("Variables"), Tr::tr("The variables that it is over.")}}),
          session_(session) {}

    void reload() override {
        graph_ = session_.model().graph;
        answer_ = session_.latestAnswer();
        setItems(ranking == Ranking::None ? rules() : losers());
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
    std::vector<int> rules() const {
        std::vector<int> factors;
        for (int factor = 0; factor < graph_->factorCount(); ++factor) {
            if (graph_->scope(factor).size() != 1 || isRule(factor) ||
                graph_->isSwitchedOff(factor)) {
                factors.push_back(factor);
            }
        }
        std::ranges::stable_partition(factors, [this](int factor) { return isRule(factor); });
        return factors;
    }

    std::vector<int> losers() const {
        std::vector<int> factors;
        if (const Losses* losses = lossesIn(answer_, *graph_, ranking)) {
            std::ranges::transform(losses->ranked, std::back_inserter(factors),
                                   &FactorLoss::factor);
        }
        return factors;
    }

    bool isRule(int factor) const {
        return graph_->isWide(factor) || graph_->rules().contains(factor);
    }

    QString lossText(int factor, int column) const {
        const Losses* losses = lossesIn(answer_, *graph_,
                                        column == Exact     ? Ranking::Exact
                                        : column == Rounded ? Ranking::Rounded
                                                            : Ranking::Relaxed);
        if (losses == nullptr) {
            return {};
        }
        const double loses = losses->byFactor[factor];
        const QString sign = std::ranges::binary_search(losses->brokenRules, factor) ? "× " : "";
        return loses == hardCost ? Tr::tr("× forbidden")
               : loses > 0       ? sign + Tr::tr("loses %1").arg(formatPoints(loses))
               : isRule(factor)  ? Tr::tr("kept")
                                 : Tr::tr("at its best");
    }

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
        if (!graph_->isSwitchedOff(factor)) {
            return lossText(factor, column);
        }
        const auto states = !answer_ || column == Relaxed ? std::span<const int>()
                            : column == Exact             ? answer_->exact()
                                                          : answer_->rounded();
        if (states.empty() || !rule || !hasStrength(*rule) || rule->strength <= 0) {
            return {};
        }
        const double score = graph_->factorScore(factor, states);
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

    ranking_->addItems({Tr::tr("All the rules"), Tr::tr("Ranked by loss in the exact answer"),
                        Tr::tr("Ranked by loss in the rounded answer"),
                        Tr::tr("Ranked by loss in the relaxed answer")});
    ranking_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    total_->setObjectName("lossTotal");
    total_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    static_cast<QBoxLayout*>(layout())->insertWidget(
        0, widgetOf(across({ranking_, {total_, 1}}), {4, 4, 4, 0}));
    connect(ranking_, &QComboBox::currentIndexChanged, this, &RulesPanel::invalidate);
}

void RulesPanel::rankBy(Ranking ranking) {
    ranking_->setCurrentIndex(static_cast<int>(ranking));
}

void RulesPanel::refresh() {
    const auto ranking = static_cast<Ranking>(ranking_->currentIndex());
    static_cast<Model*>(table_->model())->ranking = ranking;
    total_->setText(totalInWords(session_.latestAnswer(), session_.graph(), ranking));
    total_->setEnabled(!session_.looksStale());
    ListPanel::refresh();
}

} // namespace tightrope::ui
