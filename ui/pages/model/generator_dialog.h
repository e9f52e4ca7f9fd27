#pragma once

#include "ui/pages/common/workspace.h"
#include "ui/support/controls.h"
#include "ui/views/canvas/graph_view.h"

#include <tightrope/model/generators.h>

namespace tightrope::ui {

/// Generates a model, and shows it solved while its options are being chosen.
class GeneratorDialog : public QDialog {
public:
    explicit GeneratorDialog(Workspace& workspace);

private:
    void fillForm();
    GeneratorOptions options() const;
    void regenerate();

    QFormLayout* form_ = new QFormLayout;
    QComboBox* kind_ = choiceBox(Tr::tr("Kind"));
    QSpinBox* size_;
    QSpinBox* states_;
    QComboBox* coupling_ = choiceBox(Tr::tr("Coupling"));
    QDoubleSpinBox* strength_;
    QDoubleSpinBox* field_;
    QDoubleSpinBox* degree_;
    QDoubleSpinBox* noise_;
    QSpinBox* seed_ = wholeBox(Tr::tr("Seed"), 0, 999'999'999, 0);
    GraphView* preview_ = new GraphView;
    QLabel* summary_ = hintLabel();
    QPushButton* create_ = nullptr;
    std::optional<ProjectModel> model_; ///< For the options on show.
    bool createWhenReady_ = false;
    JobRunner job_;
};

} // namespace tightrope::ui
