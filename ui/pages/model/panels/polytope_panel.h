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
    /// The weights under which the two directions add up to the model's score, if there are any.
    std::optional<Point> ownObjective() const;
    void describeOptima();

    std::array<QComboBox*, 2> axes_;
    PolytopeView* view_ = new PolytopeView;
    std::optional<Point> own_;
    double constant_ = 0; ///< The part of the model's score that neither direction holds.
};

} // namespace tightrope::ui
