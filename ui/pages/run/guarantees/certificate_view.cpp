#include "ui/pages/run/guarantees/certificate_view.h"

#include "ui/pages/common/figure_names.h"
#include "ui/support/controls.h"
#include "ui/support/numbers.h"

#include <tightrope/experiment/guarantees/advice.h>

namespace tightrope::ui {

namespace {

QString distancesInWords(const Certificate& certificate) {
    const QString lower = formatFigure(withoutNoise(certificate.distanceLower));
    const QString upper = formatFigure(withoutNoise(certificate.distanceUpper));
    return Tr::tr("On %Ln example(s), %1 of the relaxed solutions are integral, and the mean "
                  "integrality distance is %2.",
                  "", certificate.examples)
        .arg(formatPercent(certificate.integralShare),
             lower == upper ? upper : Tr::tr("between %1 and %2").arg(lower, upper));
}

} // namespace

QString certificateInWords(const Certificate& certificate, const RunRecord& record) {
    QStringList sentences;
    if (const std::optional<std::string> tight = tightByStructure(record)) {
        sentences << toQt(*tight);
    } else if (certificate.unsolved > 0) {
        sentences << Tr::tr("Stopped after %1 of %Ln example(s).", "", certificate.examples)
                         .arg(formatFigure(certificate.examples - certificate.unsolved));
    } else if (certificate.hasDistances()) {
        sentences << distancesInWords(certificate);
    } else {
        sentences << Tr::tr("Decoded %Ln labelled example(s).", "", certificate.examples);
    }
    QStringList verdicts;
    std::ranges::transform(boundsToShow(record, certificate.bounds()), std::back_inserter(verdicts),
                           boundVerdict);
    if (!verdicts.isEmpty()) {
        sentences << Tr::tr("On more such data: %1.").arg(verdicts.join("; "));
    }
    if (certificate.unread > 0) {
        sentences << Tr::tr("The target was reached with %Ln example(s) unread.", "",
                            certificate.unread);
    }
    if (certificate.unsolved > 0) {
        sentences << Tr::tr("Every bound but the anytime one counts the rest at their worst.");
    }
    return sentences.join(' ');
}

QDoubleSpinBox* makeStoppingField() {
    QDoubleSpinBox* field = decimalBox(Tr::tr("Stop at a bound of"), 0, 0.5, 0);
    field->setObjectName("stopAt");
    field->setDecimals(4);
    field->setSingleStep(0.005);
    field->setPrefix(Tr::tr("target "));
    field->setSpecialValueText(Tr::tr("no target"));
    field->setToolTip(Tr::tr("Stops reading examples once the anytime bound is this low."));
    return field;
}

CertificateView::CertificateView() {
    setAccessibleName(Tr::tr("The certificate"));
    setDocumentMode(true);
    chart_->setObjectName("anytimeCurve");
    addTab(chart_, Tr::tr("Curve"));
    showCurve({}, {});
    stop_->setObjectName("stopCertifying");
    stop_->setText(Tr::tr("Stop here"));
    stop_->setToolTip(Tr::tr("Keeps the anytime bound as it stands, and reads no more."));
    setCornerWidget(stop_);
    stop_->hide();
}

void CertificateView::letStop(JobRunner& jobs) {
    connect(stop_, &QToolButton::clicked, &jobs, &JobRunner::stop);
    connect(&jobs, &JobRunner::busyChanged, stop_, &QWidget::hide);
}

void CertificateView::showCurve(const AnytimeCurve& curve, std::optional<double> target) {
    while (count() > 1) {
        delete widget(1);
    }
    target_ = target;
    Plot plot{.title = boundLabel("anytime"),
              .x = {.title = Tr::tr("Examples read"), .logarithmic = true},
              .y = {.logarithmic = true},
              .hint = Tr::tr("Certify bounds the relaxation's expected distance, from examples "
                             "that training never saw. They need no labels; with labels it bounds "
                             "the error too."),
              .definition = Tr::tr("It holds at every point of the curve at once, so you may stop "
                                   "whenever it is low enough.")};
    if (!curve.examples.empty()) {
        plot.title =
            Tr::tr("%1: %2 after %Ln example(s)", "", static_cast<qint64>(curve.examples.back()))
                .arg(plot.title, formatFigure(roundedUp(curve.bounds.back())));
        plot.title += curve.diagnostic ? Tr::tr(" (diagnostic)") : QString();
        plot.series = {
            {.kind = curve.examples.size() > 1 ? Series::Kind::Line : Series::Kind::Points,
             .x = curve.examples,
             .y = curve.bounds}};
        if (target) {
            plot.references.push_back({Tr::tr("target"), *target});
        }
    }
    chart_->setPlot(std::move(plot));
    setTabVisible(0, true);
}

void CertificateView::showCertificate(const Certificate& certificate, const RunRecord& record) {
    showCurve(tightByStructure(record) ? AnytimeCurve() : certificate.curve, target_);
    for (const BoundReport& report : boundsToShow(record, certificate.bounds())) {
        auto* view = new BoundView;
        view->showBound(report);
        addTab(view, boundLabel(report.name));
    }
    if (count() > 1 && chart_->plot().series.empty()) {
        setTabVisible(0, false);
    }
}

CertifyOptions CertificateView::watching(const JobContext& job, std::optional<double> target) {
    return {.target = target, .onCurve = [this, &job, target](const AnytimeCurve& curve) {
                job.post([this, curve, target] {
                    showCurve(curve, target);
                    stop_->show();
                });
            }};
}

} // namespace tightrope::ui
