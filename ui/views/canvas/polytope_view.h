#pragma once

#include "ui/support/theme.h"
#include "ui/views/exportable_view.h"

#include <tightrope/inference/explore/projection.h>

namespace tightrope::ui {

/// Draws the polytopes' shadows on a plane, with an objective that is dragged, or turned by the
/// arrow keys, and the optimum of each polytope under it.
class PolytopeView : public ExportableView {
    Q_OBJECT
public:
    PolytopeView();

    /// Without a projection it shows the hint.
    void setProjection(std::optional<Projection> projection, const QString& hint = {});
    void setAxisTitles(const QString& x, const QString& y);
    /// The weights of the two axes. It starts at (1, 1).
    Point objective() const { return objective_; }
    void setObjective(Point weights) { objective_ = weights; }
    /// Null if that polytope is empty. The relaxed one is under any tightening.
    const ProjectedVertex* relaxedOptimum() const;
    const ProjectedVertex* exactOptimum() const;
    Exportable exportable() const override;

signals:
    void objectiveMoved();

protected:
    void fillMenu(QMenu& menu) override { menu.addActions(actions()); }
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    class Drawing;

    void aimAt(QPointF direction);

    std::shared_ptr<const Projection> projection_;
    Point objective_{1, 1};
    QString hint_;
    QString xTitle_;
    QString yTitle_;
};

} // namespace tightrope::ui
