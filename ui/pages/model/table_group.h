#pragma once

#include "ui/pages/model/model_session.h"
#include "ui/views/tables/score_table.h"

#include <tightrope/model/editing/presets.h>

namespace tightrope::ui {

/// Selected variables, or selected factors, whose tables have one shape and are edited as one.
/// A variable's table is the first factor over it alone, which is added when it is first needed.
struct TableGroup {
    bool ofVariables = false;
    std::vector<int> shape; ///< The number of states along each side.
    std::vector<int> members;

    /// Factors come first.
    static std::vector<TableGroup> within(const FactorGraph& graph, const Selection& selection);

    int entries() const;
    QString title() const;
    ScoreSheet sheet(const ModelSession& session) const;

    /// Each is one undoable step.
    void type(ModelSession& session, std::span<const int> entries, const QString& text) const;
    /// The text holds one table for all the members, or one for each in turn.
    void paste(ModelSession& session, const QString& text) const;
    void fill(ModelSession& session, const RuleChoice& rule) const;
};

} // namespace tightrope::ui
