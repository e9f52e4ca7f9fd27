#pragma once

#include "ui/pages/model/panels/list_panel.h"
#include "ui/support/controls.h"

namespace tightrope::ui {

/// Every rule, and every table over several variables, with a box that switches it off and with
/// what it loses in each answer. It can also rank all the factors by what they lose in one answer.
class RulesPanel : public ListPanel {
public:
    enum class Ranking { None, Exact, Rounded, Relaxed };

    explicit RulesPanel(ModelSession& session);

    void rankBy(Ranking ranking);

private:
    class Model;

    void refresh() override;

    QComboBox* ranking_ = choiceBox(Tr::tr("Factors to list"));
    QLabel* total_ = plainLabel();
};

} // namespace tightrope::ui
