#pragma once

#include <tightrope/experiment/run/run_record.h>

#include <QTextBrowser>

class QDoubleSpinBox;

namespace tightrope::ui {

/// For the value that a bound should get under.
QDoubleSpinBox* makeTargetField();
/// The field's value; or while it reads "not vacuous", the value from which this bound is vacuous.
double targetFor(const BoundReport& report, const QDoubleSpinBox& field);

/// "Training-loss bound = 5.5, vacuous diagnostic".
QString boundVerdict(const BoundReport& report);

/// The answer to "can I trust it?", from those of a run's headline bounds that promise something.
QString adviceFrom(const RunRecord& record, std::span<const BoundReport> headlines);

/// Opens a bound into its terms, its conditions and the examples that it needs.
class BoundView : public QTextBrowser {
public:
    explicit BoundView(QWidget* parent = nullptr);

    void showBound(const BoundReport& report, std::optional<double> target = {});
};

} // namespace tightrope::ui
