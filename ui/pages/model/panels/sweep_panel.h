#pragma once

#include "ui/pages/model/panels/panel.h"
#include "ui/support/controls.h"

#include <tightrope/experiment/project/model_results.h>

#include <array>

class QSlider;

namespace tightrope::ui {

class ChartView;

/// Sliders that scale factors in the model itself, over plots of what every scale would give.
class SweepPanel : public Panel {
public:
    explicit SweepPanel(ModelSession& session);

    bool holdsWork() const override {
        return !isOutdated() && (lastingJob_.busy() || !points_.empty());
    }

private:
    enum class Target { Nothing, Joint, Unary, Selected };

    struct Parameter {
        QComboBox* target = nullptr;
        QSlider* slider = nullptr;
        QDoubleSpinBox* scale = nullptr;
        std::vector<int> factors;
    };

    void addParameter(QFormLayout* form, int index);
    Target targetOf(const Parameter& parameter) const;
    std::vector<ScaleAxis> axes() const;
    /// Takes the model as it is now for scale 1.
    void refresh() override;
    std::vector<int> factorsOf(Target target) const;
    void resetSliders();
    void offerSweep();
    /// False if the panel's controls cannot describe it.
    bool restore(SavedSweep saved);
    void followSelection();
    void startSweep();
    void applyScales();
    void plot();
    void markScale();

    std::array<Parameter, 2> parameters_;
    QDoubleSpinBox* reach_ = decimalBox(Tr::tr("Largest scale"), 1, 100, 2);
    QPushButton* compute_ = new QPushButton(Tr::tr("Plot"));
    std::array<ChartView*, 2> charts_;
    ProjectModel base_;
    std::vector<ScalePoint> points_;
    QTimer redraw_;
    int gesture_ = 0;
    bool applying_ = false;
    bool isNewModel_ = true; ///< Then the project may keep a sweep of it.
};

} // namespace tightrope::ui
