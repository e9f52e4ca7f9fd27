#pragma once

#include "ui/pages/model/model_session.h"

/// Edits of a model's evidence, trials and scenarios. Each is one undoable step.
namespace tightrope::ui {

void addEvidence(ModelSession& session, std::span<const int> variables, int state);
/// From text such as "smoke = yes". False if it names no state, and the user is then told why.
bool addTypedEvidence(ModelSession& session, const QString& text);
/// Takes the evidence and the trials from these variables.
void removeObservations(ModelSession& session, std::span<const int> variables);
void clearEvidence(ModelSession& session);
void keepTrials(ModelSession& session);
void dropTrials(ModelSession& session);

/// Keeps the model as it stands, under a name that no scenario has.
bool addScenario(ModelSession& session);
void applyScenario(ModelSession& session, int place);
/// Makes it the model as it stands.
void updateScenario(ModelSession& session, int place);
void renameScenario(ModelSession& session, int place, const QString& name);
void removeScenario(ModelSession& session, int place);

/// The copy has the scenarios and the saved results too, and is shown.
void duplicateModel(ModelSession& session);

} // namespace tightrope::ui
