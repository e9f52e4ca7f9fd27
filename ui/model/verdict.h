#pragma once

#include "ui/model/model_session.h"

namespace tightrope::ui {

/// The answer in words. Whatever is not proven says so.
struct Verdict {
    enum class Tone { Neutral, Good, Warning, Bad };

    QString headline;
    QString detail;
    Tone tone = Tone::Neutral;
};

Verdict verdictOn(const Answer& answer, ScoreRange exact);

/// Two decimals, or two digits if it is small.
QString formatDistance(double distance);
/// "a to b", rounded outwards so that it stays true.
QString formatDistanceRange(const DistanceBounds& bounds);

} // namespace tightrope::ui
