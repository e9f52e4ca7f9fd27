#pragma once

#include "ui/pages/common/file_field.h"
#include "ui/pages/run/bound_view.h"
#include "ui/pages/run/panels/run_panel.h"
#include "ui/support/controls.h"
#include "ui/support/notice.h"
#include "ui/views/tables/result_table.h"

namespace tightrope {
struct Certificate;
struct LoadedData;
} // namespace tightrope

namespace tightrope::ui {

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
    FileField* file_ = new FileField(Tr::tr("New data"));
    QSpinBox* wordColumn_ = columnBox(Tr::tr("Word column"));
    QSpinBox* labelColumn_ = columnBox(Tr::tr("Label column"));
    std::string encoding_;
    void (PredictPanel::*latest_)() = nullptr;
    QSpinBox* fresh_ = wholeBox(Tr::tr("Fresh examples"), 1, 1'000'000, 1000);
    QSpinBox* seed_ = wholeBox(Tr::tr("Seed of the fresh examples"), 0, 999'999, 0);
    QDoubleSpinBox* delta_ = decimalBox(Tr::tr("Delta"), 0, 0.5, 0);
    QPushButton* predict_ = new QPushButton(Tr::tr("Predict"));
    QPushButton* certify_ = new QPushButton(Tr::tr("Certify"));
    QPushButton* save_ = new QPushButton(Tr::tr("Save predictions…"));
    Notice* outcome_ = new Notice(Notice::Tone::Plain);
    Notice* problem_ = new Notice(Notice::Tone::Problem);
    ResultTable* table_ = new ResultTable;
    BoundView* certificate_ = new BoundView;

    std::shared_ptr<const Labelled> labelled_;

    JobRunner jobs_;
};

} // namespace tightrope::ui
