#pragma once

#include "ui/pages/common/file_field.h"
#include "ui/pages/run/guarantees/certificate_view.h"
#include "ui/pages/run/panels/run_panel.h"
#include "ui/pages/run/predictions/answer_tabs.h"
#include "ui/pages/run/predictions/request_bar.h"
#include "ui/support/notice.h"
#include "ui/views/tables/result_table.h"

#include <tightrope/experiment/project/run_results.h>

namespace tightrope::ui {

/// Uses a run's last weights on new data: labels it, and certifies the relaxation on it. The latest
/// result of each kind is kept in the project.
class PredictPanel : public RunPanel {
public:
    PredictPanel(RunFocus& focus, Workspace& workspace);

    bool holdsWork() const { return jobs_.busy(); }
    QList<QWidget*> presented() override { return {results_}; }

private:
    struct Labelled;

    void describeControls();
    void refresh() override;
    /// Reads what the project holds from earlier.
    void restoreResults();
    /// The typed sentence, the file, or without either fresh examples.
    NewData wantedData() const;
    /// For another thread: the project, with the run as far as it has trained.
    Project snapshot() const;
    /// Runs `start`, and runs it again if the user has to choose an encoding first.
    void begin(void (PredictPanel::*start)());
    void chooseEncoding(const std::function<void()>& then);
    void startPredicting();
    void startCertifying();
    void keepResult(const char* name, std::string bytes);
    void showLabelled(Labelled labelled);
    void showChosen();
    void openAsModel();
    /// Calls `use` once the predictions' data is at hand.
    void withData(const std::function<void()>& use);
    void showResults();
    void askWhereToSave();

    Workspace& workspace_;
    Session& session_;
    FileField* file_ = new FileField(Tr::tr("New data"));
    QSpinBox* wordColumn_ = columnBox(Tr::tr("Word column"));
    QSpinBox* labelColumn_ = columnBox(Tr::tr("Label column"));
    QCheckBox* plainText_ = new QCheckBox(Tr::tr("Plain text"));
    QLineEdit* sentence_ = new QLineEdit;
    RequestBar* request_;
    std::string encoding_;
    void (PredictPanel::*latest_)() = nullptr;
    QSpinBox* fresh_ = wholeBox(Tr::tr("Fresh examples"), 1, 1'000'000, 1000);
    QSpinBox* seed_ = wholeBox(Tr::tr("Seed of the fresh examples"), 0, 999'999, 0);
    QDoubleSpinBox* delta_ = decimalBox(Tr::tr("Delta"), 0, 0.5, 0);
    QDoubleSpinBox* target_ = makeStoppingField();
    QPushButton* predict_ = new QPushButton(Tr::tr("Predict"));
    QPushButton* certify_ = new QPushButton(Tr::tr("Certify"));
    QPushButton* save_ = new QPushButton(Tr::tr("Save predictions…"));
    QPushButton* open_ = new QPushButton(Tr::tr("Open as model"));
    Notice* problem_ = new Notice(Notice::Tone::Problem);
    Notice* predicted_ = new Notice(Notice::Tone::Plain);
    Notice* certified_ = new Notice(Notice::Tone::Plain);
    ResultTable* table_ = new ResultTable;
    CertificateView* bound_ = new CertificateView;
    QWidget* certificatePage_;
    AnswerTabs* details_ = new AnswerTabs;
    QWidget* results_;
    std::shared_ptr<const SavedPredictions> predictions_;
    std::shared_ptr<const LoadedData> data_; ///< Theirs; null if it has not been read since.
    std::optional<SavedCertificate> certificate_;
    bool restored_ = false;
    JobRunner jobs_;
};

} // namespace tightrope::ui
