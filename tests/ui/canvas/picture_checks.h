#pragma once

#include "ui/views/canvas/graph_picture.h"

#include <functional>

class QPainter;

namespace tightrope::test {

struct DrawnText {
    QString text;
    QRectF box; ///< From the baseline to the top of a capital.
};

/// Every piece of text that `paint` draws, in order.
std::vector<DrawnText> textDrawnBy(const std::function<void(QPainter&)>& paint);
/// Describes the first two pieces that collide; empty if none do.
QString collisionIn(const std::vector<DrawnText>& texts);

/// Describes the first overlap or cut name in any view of the scene, at zooms from the whole scene
/// to single cards, or in its figure. Empty if there is none.
QString flawIn(const std::shared_ptr<const ui::GraphScene>& scene);

std::shared_ptr<const ui::GraphScene> sceneOf(const FactorGraph& graph, const Layout& layout,
                                              std::optional<ui::GraphScene::Form> form = {});
/// Courses with long names in several scripts, which must fall on different days.
FactorGraph timetable();

} // namespace tightrope::test
