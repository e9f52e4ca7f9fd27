#include "ui/pages/model/questions/what_if_panel.h"

#include "ui/pages/model/questions/comparison_view.h"
#include "ui/pages/model/questions/evidence_list.h"
#include "ui/pages/model/questions/scenario_list.h"

namespace tightrope::ui {

WhatIfPanel::WhatIfPanel(ModelSession& session) : Panel(session) {
    setLayout(inset(across({{new EvidenceList(session), 4},
                            Gap{4},
                            {new ScenarioList(session), 3},
                            Gap{4},
                            {new ComparisonView(session), 8}}),
                    {8, 6, 4, 4}));
}

} // namespace tightrope::ui
