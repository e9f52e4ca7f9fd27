#include "ui/pages/model/questions/scenario_list.h"

#include "ui/pages/model/questions/case_edits.h"
#include "ui/support/controls.h"

#include <tightrope/experiment/project/scenarios.h>

#include <ranges>

namespace tightrope::ui {
namespace {

QString contentsOf(const Scenario& scenario, const FactorGraph& graph) {
    constexpr std::ptrdiff_t mostNamed = 10;
    const std::vector<Observation> observations = observationsIn(scenario.ruledOut);
    QStringList lines;
    for (const Observation& observation : observations | std::views::take(mostNamed)) {
        lines << toQt(inWords(observation, graph));
    }
    lines << Tr::tr("%1, %2 switched off, %3 of tightening.")
                 .arg(Tr::tr("%Ln observation(s)", "", std::ssize(observations)),
                      Tr::tr("%Ln factor(s)", "", std::ssize(scenario.switchedOff)),
                      Tr::tr("%Ln cluster(s)", "", std::ssize(scenario.clusters)));
    return lines.join('\n');
}

} // namespace

ScenarioList::ScenarioList(ModelSession& session)
    : SideList(
          session, Tr::tr("Scenarios"),
          Tr::tr("A scenario keeps the evidence, the rules switched off and the tightening.")) {
    QPushButton* save =
        pushButton(Tr::tr("Save new"), Tr::tr("Keeps the model as it stands, under a name"), this,
                   [this] { saveNew(); });
    setHeading(rowOf({headingLabel(Tr::tr("Scenarios")), Gap{}, save}));
    const auto onChosen = [this](void (*change)(ModelSession&, int)) {
        return [this, change] {
            if (list_->currentRow() >= 0) {
                change(session_, list_->currentRow());
            }
        };
    };
    onChosen_ = {addButton(Tr::tr("Apply"), Tr::tr("Sets the model to the chosen scenario"),
                           onChosen(applyScenario)),
                 addButton(Tr::tr("Update"),
                           Tr::tr("Sets the chosen scenario to the model as it stands"),
                           onChosen(updateScenario)),
                 addButton(Tr::tr("Delete"), Tr::tr("Deletes the chosen scenario"),
                           onChosen(removeScenario))};
    onDelete(onChosen(removeScenario));

    connect(list_, &QListWidget::currentRowChanged, this, &ScenarioList::enableButtons);
    connect(list_, &QListWidget::itemChanged, this, [this](const QListWidgetItem* item) {
        renameScenario(session_, list_->row(item), item->text());
        invalidate(); // Takes back a name that was refused.
    });
    connect(&session_, &ModelSession::problemChanged, this, &ScenarioList::invalidate);
    connect(&session_, &ModelSession::casesChanged, this, &ScenarioList::invalidate);
}

void ScenarioList::refresh() {
    const ProjectModel& model = session_.model();
    const QSignalBlocker quiet(list_);
    // The items stay, since one of them may be in the middle of telling of its new name.
    while (list_->count() > std::ssize(model.scenarios)) {
        delete list_->takeItem(list_->count() - 1);
    }
    for (int row = 0; const Scenario& scenario : model.scenarios) {
        QListWidgetItem* item =
            row < list_->count() ? list_->item(row) : new QListWidgetItem(list_);
        item->setFlags(item->flags() | Qt::ItemIsEditable);
        item->setText(toQt(scenario.name));
        item->setToolTip(plainToolTip(contentsOf(scenario, *model.graph)));
        item->setFont(isInForce(scenario, model) ? boldFont(list_->font()) : list_->font());
        ++row;
    }
    enableButtons();
}

void ScenarioList::saveNew() {
    if (addScenario(session_)) {
        list_->setCurrentRow(list_->count() - 1);
        list_->setFocus();
        list_->editItem(list_->currentItem());
    }
}

void ScenarioList::enableButtons() {
    for (QToolButton* button : onChosen_) {
        button->setEnabled(list_->currentRow() >= 0);
    }
}

} // namespace tightrope::ui
