#pragma once

#include "ui/pages/model/panels/panel.h"

namespace tightrope::ui {

/// The evidence, the scenarios, and a comparison of two cases.
class WhatIfPanel : public Panel {
public:
    explicit WhatIfPanel(ModelSession& session);
};

} // namespace tightrope::ui
