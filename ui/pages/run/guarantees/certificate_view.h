#pragma once

#include "ui/jobs/job_runner.h"
#include "ui/pages/run/bound_view.h"
#include "ui/views/charts/chart_view.h"

#include <tightrope/experiment/guarantees/certify.h>

#include <QTabWidget>
#include <QToolButton>

namespace tightrope::ui {

/// What was found on the data, and each bound that it gives for more such data.
QString certificateInWords(const Certificate& certificate, const RunRecord& record);

/// For the anytime bound at which certifying may stop; 0 for none.
QDoubleSpinBox* makeStoppingField();

/// The curve of the anytime bound, and a tab for each of a certificate's bounds.
class CertificateView : public QTabWidget {
public:
    CertificateView();

    /// While a curve grows, a button beside it stops this runner's job.
    void letStop(JobRunner& jobs);
    /// Options with which a job of this view's owner draws its curve here. It reads nothing of the
    /// view, so the job's thread may call it.
    CertifyOptions watching(const JobContext& job, std::optional<double> target);
    void showCertificate(const Certificate& certificate, const RunRecord& record);

private:
    void showCurve(const AnytimeCurve& curve, std::optional<double> target);

    ChartView* chart_ = new ChartView;
    QToolButton* stop_ = new QToolButton;
    std::optional<double> target_;
};

} // namespace tightrope::ui
