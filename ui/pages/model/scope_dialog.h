#pragma once

#include "ui/pages/model/model_session.h"

namespace tightrope::ui {

/// Asks which variables a factor is to be over, and in what order, and makes it so.
void askForScope(ModelSession& session, int factor);

} // namespace tightrope::ui
