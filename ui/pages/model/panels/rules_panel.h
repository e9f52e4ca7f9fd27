#pragma once

#include "ui/pages/model/panels/list_panel.h"

namespace tightrope::ui {

/// Every rule, and every table over several variables, with a box that switches it off and with
/// what it scores in the exact and the rounded answer.
class RulesPanel : public ListPanel {
public:
    explicit RulesPanel(ModelSession& session);

private:
    class Model;
};

} // namespace tightrope::ui
