#include "ui/pages/model/questions/case_edits.h"

#include "ui/support/labels.h"

#include <tightrope/experiment/project/scenarios.h>
#include <tightrope/model/evidence.h>

#include <algorithm>

namespace tightrope::ui {

void addEvidence(ModelSession& session, std::span<const int> variables, int state) {
    session.edit(Tr::tr("Observe"), [&](ProjectModel& model) { observe(model, variables, state); });
}

bool addTypedEvidence(ModelSession& session, const QString& text) {
    const qsizetype spaced = text.indexOf(" = ");
    const qsizetype sign = spaced >= 0 ? spaced + 1 : text.indexOf('=');
    const QString tight =
        sign < 0 ? text : text.left(sign).trimmed() + '=' + text.mid(sign + 1).trimmed();
    return session.edit(Tr::tr("Observe"), [&](ProjectModel& model) {
        const auto [variable, state] = findVariableState(*model.graph, tight.toStdString());
        observe(model, std::vector{variable}, state);
    });
}

void removeObservations(ModelSession& session, std::span<const int> variables) {
    if (!variables.empty()) {
        session.edit(Tr::tr("Remove evidence"),
                     [&](ProjectModel& model) { removeEvidence(model, variables); });
    }
}

void clearEvidence(ModelSession& session) {
    session.edit(Tr::tr("Clear the evidence"), [](ProjectModel& model) { setEvidence(model, {}); });
}

void keepTrials(ModelSession& session) {
    session.edit(Tr::tr("Keep the trials"),
                 [](ProjectModel& model) { model.evidenceUnderTrial.reset(); });
}

void dropTrials(ModelSession& session) {
    session.edit(Tr::tr("Drop the trials"),
                 [&](ProjectModel& model) { setEvidence(model, evidenceOf(session.model())); });
}

bool addScenario(ModelSession& session) {
    return session.edit(Tr::tr("Save a scenario"), [](ProjectModel& model) {
        std::string name;
        for (auto number = model.scenarios.size() + 1;
             name.empty() || std::ranges::count(model.scenarios, name, &Scenario::name) > 0;
             ++number) {
            name = Tr::tr("Scenario %1").arg(number).toStdString();
        }
        model.scenarios.push_back(scenarioOf(model, name));
    });
}

void applyScenario(ModelSession& session, int place) {
    const Scenario scenario = session.model().scenarios.at(place);
    session.edit(Tr::tr("Apply %1").arg(toQt(scenario.name)),
                 [&](ProjectModel& model) { model = withScenario(model, scenario); });
}

void updateScenario(ModelSession& session, int place) {
    const std::string name = session.model().scenarios.at(place).name;
    session.edit(Tr::tr("Update %1").arg(toQt(name)),
                 [&](ProjectModel& model) { model.scenarios[place] = scenarioOf(model, name); });
}

void renameScenario(ModelSession& session, int place, const QString& name) {
    const std::string wanted = name.trimmed().toStdString();
    session.edit(Tr::tr("Rename a scenario"), [&](ProjectModel& model) {
        checkScenarioName(model, wanted, place);
        model.scenarios.at(place).name = wanted;
    });
}

void removeScenario(ModelSession& session, int place) {
    session.edit(
        Tr::tr("Delete %1").arg(toQt(session.model().scenarios.at(place).name)),
        [&](ProjectModel& model) { model.scenarios.erase(model.scenarios.begin() + place); });
}

void duplicateModel(ModelSession& session) {
    ProjectModel copy = session.model();
    if (session.isLaidOut()) {
        copy.positions = session.scene()->layout();
    }
    session.workspace().addModel(std::move(copy));
}

} // namespace tightrope::ui
