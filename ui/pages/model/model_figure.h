#pragma once

#include "ui/pages/model/model_session.h"

#include <tightrope/inference/questions/conflict.h>

namespace tightrope::ui {

/// The verdict, the scores and, if the relaxation is fractional, why. The reason given is the one
/// about `chosen`, or else the most promising.
std::vector<FigureNote> notesOn(const std::shared_ptr<const Answer>& answer, ScoreRange exact,
                                const std::vector<Cluster>& chosen = {});
FigureNote noteOn(const FactorGraph& graph, const Conflict& conflict);

/// What `tightrope-gui FILE --export OUT` is asked for.
struct FigureRequest {
    QString input; ///< A model or a project.
    QString output;
    QString model; ///< Which of a project's models; may be empty if it has just one.
    QString scenario;
    QString evidence;
    QString encoding;
    QString caption;
    std::optional<double> seconds; ///< In place of the model's own time limit.
};

/// Solves the model, lays it out, and writes the figure of its relaxed answer with all its notes.
/// Returns the readers' warnings. Throws Error, and never replaces an input or a project.
std::vector<std::string> writeModelFigure(const FigureRequest& request);

} // namespace tightrope::ui
