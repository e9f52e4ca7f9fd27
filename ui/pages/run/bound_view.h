#pragma once

#include <tightrope/bounds/bound_report.h>

#include <QTextBrowser>

class QDoubleSpinBox;

namespace tightrope::ui {

/// For the value that a bound should get under.
QDoubleSpinBox* makeTargetField();

/// "corollary-1 = 5.5, vacuous diagnostic".
QString boundVerdict(const BoundReport& report);

/// Opens a bound into its terms, its conditions and the examples that it needs.
class BoundView : public QTextBrowser {
public:
    explicit BoundView(QWidget* parent = nullptr);

    void showBound(const BoundReport& report, double target);
};

} // namespace tightrope::ui
