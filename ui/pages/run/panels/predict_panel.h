#pragma once

#include "ui/pages/run/panels/run_panel.h"

class QDoubleSpinBox;
class QPushButton;
class QSpinBox;

namespace tightrope {
struct Certificate;
struct LoadedData;
} // namespace tightrope

namespace tightrope::ui {

class BoundView;
class FileField;
class Notice;
class ResultTable;

/// Uses a run's last weights on new data: labels it, and certifies the relaxation on it.
class PredictPanel : public RunPanel {
public:
    explicit PredictPanel(RunFocus& focus);

    /// Whether it is working, or shows predictions or a certificate.
    bool holdsWork() const;

private:
    struct Labelled;

    void refresh() override;
    void forgetResults();
    /// For another thread: reads the file, or without one draws fresh examples.
    std::function<LoadedData(const RunControl&)> newData() const;
    void startPredicting();
    void startCertifying();
    /// A remark on the weights, unless they are the final ones.
    QString weightsInUse() const;
    void showCertificate(const Certificate& certificate, const QString& weights);
    void savePredictions();

    FileField* file_;
    QSpinBox* fresh_;
    QSpinBox* seed_;
    QDoubleSpinBox* delta_;
    QPushButton* predict_;
    QPushButton* certify_;
    QPushButton* save_;
    Notice* outcome_;
    Notice* problem_;
    ResultTable* table_;
    BoundView* certificate_;

    std::shared_ptr<const Labelled> labelled_;

    JobRunner jobs_;
};

} // namespace tightrope::ui
