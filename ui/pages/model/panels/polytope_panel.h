#pragma once

#include "ui/pages/model/panels/panel.h"
#include "ui/views/canvas/polytope_view.h"

#include <array>

class QComboBox;

namespace tightrope::ui {

/// Projects a small model's polytopes onto two chosen directions.
class PolytopePanel : public Panel {
public:
    explicit PolytopePanel(ModelSession& session);

private:
    void refresh() override;
    void listAxes();
    void describeOptima();

    std::array<QComboBox*, 2> axes_;
    PolytopeView* view_ = new PolytopeView;
};

} // namespace tightrope::ui
