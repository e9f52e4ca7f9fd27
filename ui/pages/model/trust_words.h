#pragma once

#include "ui/pages/model/trust_session.h"

namespace tightrope::ui {

/// The verdict's sentences on the proof and on the variables. Empty while nothing is known.
QString trustSentences(const TrustSession& trust, const Answer& answer);

/// The Trust view: the best assignment, with each variable marked.
Shading trustShading(const TrustSession& trust, const Answer& answer);

} // namespace tightrope::ui
