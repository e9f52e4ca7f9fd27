#pragma once

#include "ui/pages/model/questions/side_list.h"

namespace tightrope::ui {

/// The model's named scenarios. Those that the model now stands in are bold.
class ScenarioList : public SideList {
public:
    explicit ScenarioList(ModelSession& session);

private:
    void refresh() override;
    void saveNew();
    void enableButtons();

    std::vector<QToolButton*> onChosen_;
};

} // namespace tightrope::ui
