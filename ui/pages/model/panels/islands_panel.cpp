#include "ui/pages/model/panels/islands_panel.h"

#include "ui/pages/model/loose_part.h"
#include "ui/support/controls.h"

#include <tightrope/inference/explore/islands.h>
#include <tightrope/model/editing/rule_words.h>

#include <QHeaderView>
#include <QStyledItemDelegate>

namespace tightrope::ui {
namespace {

/// Shortens a list by whole names.
class NameListCell : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override {
        QStyledItemDelegate::initStyleOption(option, index);
        const int room = option->rect.width() - option->fontMetrics.height();
        QStringList names = option->text.split(", ");
        while (room > 0 && !names.isEmpty() &&
               option->fontMetrics.horizontalAdvance(option->text) > room) {
            names.removeLast();
            option->text = (names + QStringList("…")).join(", ");
        }
    }
};

Results islandResults(const FactorGraph& graph, const std::vector<std::vector<int>>& islands) {
    Results results{.title = Tr::tr("Islands"),
                    .columns = {{Tr::tr("Island")},
                                {Tr::tr("Size"), Tr::tr("How many fractional variables it has.")},
                                {Tr::tr("Variables")}},
                    .hint = Tr::tr("No variable is fractional.")};
    for (const std::vector<int>& island : islands) {
        results.rows.push_back({countCell(std::ssize(results.rows) + 1),
                                countCell(std::ssize(island)),
                                {toQt(namesInBrief(graph, island))}});
    }
    return results;
}

} // namespace

IslandsPanel::IslandsPanel(ModelSession& session) : Panel(session) {
    table_->setAccessibleName(Tr::tr("Islands"));
    table_->setSelectionMode(QAbstractItemView::SingleSelection);
    table_->horizontalHeader()->setStretchLastSection(true);
    table_->setItemDelegateForColumn(2, new NameListCell(table_));
    const auto button = [this](const QString& text, ActionId id, void (*run)(ModelSession&)) {
        QPushButton* made = pushButton(text, actionHelp(id), this, [this, run] { run(session_); });
        made->setEnabled(!session_.selection().variables.empty());
        connect(&session_, &ModelSession::selectionChanged, made,
                [this, made] { made->setEnabled(!session_.selection().variables.empty()); });
        return made;
    };
    QFormLayout* form = arrangeBeside(table_);
    form->addRow(
        across({button(Tr::tr("Show alone"), ActionId::ShowAlone, showSelectionAlone),
                button(Tr::tr("Add neighbours"), ActionId::AddNeighbours, addNeighbours)}));
    form->addRow(across({pushButton(Tr::tr("Whole model"), actionHelp(ActionId::ShowWhole), this,
                                    [this] { session_.setSpotlight({}); }),
                         button(Tr::tr("Extract"), ActionId::Extract, extractSelection)}));

    connect(table_, &ResultTable::rowChosen, this, &IslandsPanel::choose);
    connect(table_, &ResultTable::clicked, this,
            [this] { choose(table_->chosenRow().value_or(0)); });
    connect(&session_, &ModelSession::answerChanged, this, &IslandsPanel::invalidate);
    connect(&session_, &ModelSession::problemChanged, this, &IslandsPanel::invalidate);
}

void IslandsPanel::refresh() {
    const auto answer = session_.currentAnswer();
    if (answer && answer->problem == listed_) {
        return; // Only the exact search has moved on.
    }
    job_.cancel();
    listed_.reset();
    islands_.clear();
    table_->setResults(
        {.title = Tr::tr("Islands"),
         .hint = Tr::tr("The islands are listed once there is a relaxed solution.")});
    setNote(Tr::tr("An island is a group of fractional variables that factors join. Choose one to "
                   "zoom to it."));
    if (!answer || answer->marginals().empty()) {
        return;
    }
    job_.start(
        {},
        [answer](const JobContext&) {
            auto islands = fractionalIslands(*answer->problem->coordinates, answer->marginals());
            Results results = islandResults(*answer->graph, islands);
            return std::pair(std::move(islands), std::move(results));
        },
        [this, problem = answer->problem](auto found) {
            listed_ = problem;
            islands_ = std::move(found.first);
            table_->setResults(std::move(found.second));
        });
}

void IslandsPanel::choose(int island) {
    session_.select({islands_.at(island), {}});
    session_.setSpotlight({islands_[island], session_.spotlight().alone});
}

} // namespace tightrope::ui
