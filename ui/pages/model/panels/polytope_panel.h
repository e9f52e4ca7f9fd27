#pragma once

#include "ui/pages/model/panels/panel.h"

#include <array>

class QComboBox;

namespace tightrope::ui {

class PolytopeView;

/// Projects a small model's polytopes onto two chosen directions.
class PolytopePanel : public Panel {
    Q_OBJECT
public:
    explicit PolytopePanel(ModelSession& session);

private:
    void refresh() override;
    void listAxes();
    void describeOptima();

    std::array<QComboBox*, 2> axes_;
    PolytopeView* view_;
};

} // namespace tightrope::ui
