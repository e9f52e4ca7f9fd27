#pragma once

#include "ui/pages/model/model_session.h"

namespace tightrope::ui {

/// The answer in words. Whatever is not proven says so.
struct Verdict {
    enum class Tone { Neutral, Good, Warning, Bad };

    QString headline;
    QString detail;
    Tone tone = Tone::Neutral;
    QString advice; ///< What to trust, without a number or a term of art. It may be empty.
};

Verdict verdictOn(const Answer& answer, ScoreRange exact);

} // namespace tightrope::ui
