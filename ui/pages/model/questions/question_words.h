#pragma once

#include "ui/pages/model/answer.h"

#include <tightrope/inference/questions/answer_change.h>

#include <QString>

/// The answers to the questions, in words.
namespace tightrope::ui {

class Inquiry;

/// A difference of scores, without trailing zeros.
QString formatPoints(double points);
/// A percentage to four digits, which never rounds to 0% or 100%.
QString formatProbability(double probability);
/// The same from a logarithm. A tiny chance is a plain number, such as 4.2e-512.
QString formatChance(double logChance);

enum class Naming { None, Few };
/// A clause such as "the best score falls by 2, and 3 variables move".
QString changeInWords(const Answer& earlier, const Answer& later,
                      const std::optional<AnswerChange>& change, Naming naming);

/// "best", a number, a range while it is unproven, or why the state cannot be taken.
QString costInWords(const Inquiry& inquiry, int variable, int state);
/// Its name, or else what it is and what it is over.
QString factorInWords(const FactorGraph& graph, int factor);

} // namespace tightrope::ui
