#pragma once

#include "ui/pages/model/model_session.h"

/// The edits that menus, gestures and the inspector share. Each is one undoable step, and each
/// asks first if it would make a very large table.
namespace tightrope::ui {

/// For a change to factors that may take an edge from under the tightening.
bool editFactors(ModelSession& session, const QString& text,
                 const std::function<void(FactorGraph&)>& change);

void addVariableAt(ModelSession& session, Point at);
/// Without a rule, the factor is a plain table of zeros.
void addFactor(ModelSession& session, const std::vector<int>& scope,
               const std::optional<RuleChoice>& rule);
/// Selects the factor over the two, adding one like the last if there is none.
void joinVariables(ModelSession& session, int first, int second);
void setStateCount(ModelSession& session, const std::vector<int>& variables, int states);
/// As withStates().
void rearrangeStates(ModelSession& session, const QString& text, std::span<const int> variables,
                     std::span<const int> formerStates);
void setPositions(ModelSession& session, const QString& text, Layout layout);
/// These two are trials, and leave the evidence to go back to. Variables without such a state are
/// left alone.
void toggleClamps(ModelSession& session, std::span<const int> variables, int state);
void toggleForbidden(ModelSession& session, std::span<const int> variables, int state);

void removeScoreToBeat(ModelSession& session);
void removeTightening(ModelSession& session);
/// Switches the factors off, or on if all are off already.
void toggleSwitchedOff(ModelSession& session, const std::vector<int>& factors);

void deleteSelection(ModelSession& session);
void copySelection(const ModelSession& session);
/// False if the clipboard holds no part of a graph.
bool pasteGraph(ModelSession& session);
/// From a list of names, for the selected variables; or with none selected, for all.
void nameVariables(ModelSession& session, const QString& text, const std::string& names);
void duplicateSelection(ModelSession& session);

} // namespace tightrope::ui
