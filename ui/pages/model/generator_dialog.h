#pragma once

#include "ui/pages/common/workspace.h"

#include <tightrope/model/generators.h>

#include <QDialog>

class QComboBox;
class QDoubleSpinBox;
class QFormLayout;
class QLabel;
class QPushButton;
class QSpinBox;

namespace tightrope::ui {

class GraphView;

/// Generates a model, and shows it solved while its options are being chosen.
class GeneratorDialog : public QDialog {
    Q_OBJECT
public:
    explicit GeneratorDialog(Workspace& workspace);

private:
    void fillForm();
    GeneratorOptions options() const;
    void regenerate();

    QFormLayout* form_;
    QComboBox* kind_;
    QSpinBox* size_;
    QSpinBox* states_;
    QComboBox* coupling_;
    QDoubleSpinBox* strength_;
    QDoubleSpinBox* field_;
    QDoubleSpinBox* degree_;
    QDoubleSpinBox* noise_;
    QSpinBox* seed_;
    GraphView* preview_;
    QLabel* summary_;
    QPushButton* create_ = nullptr;
    std::optional<ProjectModel> model_; ///< For the options on show.
    bool createWhenReady_ = false;
    JobRunner job_;
};

} // namespace tightrope::ui
