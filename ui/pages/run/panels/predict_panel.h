#pragma once

#include "ui/pages/run/panels/run_panel.h"
#include "ui/views/tables/result_table.h"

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

/// A row for each example, in the data's order. It marks the quick answers that follow a stop.
Results predictionResults(const Dataset& data, const Predictions& predictions);

/// Uses a run's last weights on new data: labels it, and certifies the relaxation on it.
class PredictPanel : public RunPanel {
public:
    PredictPanel(RunFocus& focus, Session& session);

    /// Whether it is working, or shows predictions or a certificate.
    bool holdsWork() const;

private:
    struct Labelled;

    void refresh() override;
    void forgetResults();
    /// For another thread: reads the file, or without one draws fresh examples.
    std::function<LoadedData(const RunControl&)> newData() const;
    /// Runs `start`, and runs it again if the user has to choose an encoding first.
    void begin(void (PredictPanel::*start)());
    void chooseEncoding(const std::function<void()>& then);
    void startPredicting();
    void startCertifying();
    /// A remark on the weights, unless they are the final ones.
    QString weightsInUse() const;
    void showCertificate(const Certificate& certificate, const QString& remarks);
    void savePredictions();

    Session& session_;
    FileField* file_;
    QSpinBox* wordColumn_;
    QSpinBox* labelColumn_;
    std::string encoding_;
    void (PredictPanel::*latest_)() = nullptr;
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
