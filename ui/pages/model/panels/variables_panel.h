#pragma once

#include "ui/pages/model/panels/list_panel.h"

namespace tightrope::ui {

/// Every variable's answers in a sortable table, the most fractional first.
class VariablesPanel : public ListPanel {
public:
    explicit VariablesPanel(ModelSession& session);

private:
    class Model;

    void refresh() override;
};

} // namespace tightrope::ui
