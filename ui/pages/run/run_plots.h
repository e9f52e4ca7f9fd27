#pragma once

#include "ui/views/charts/plot.h"

#include <tightrope/experiment/run/run_record.h>

/// From a run's record to what its charts show.
namespace tightrope::ui {

/// The figure that a run's charts have on their x axis.
enum class TimeAxis { Passes, Seconds };

Axis axisOf(TimeAxis time);
double timeOf(const Checkpoint& checkpoint, TimeAxis time);

/// Whether the checkpoint measured only a sample of that split.
bool isSampled(const RunRecord& record, const Checkpoint& checkpoint, Split split);

/// One figure over the checkpoints that have it. Where an integrality distance is unproven, the
/// series has the range that is proven instead, and its name says so.
Series figureSeries(const RunRecord& record, std::string_view figureName, TimeAxis time,
                    QString name, int style);

/// The live charts that suit the run's trainer.
std::vector<Plot> curvePlots(const RunRecord& record, TimeAxis time);

/// The entity F1 of a run that has one, and otherwise micro F1.
FigureId headlineF1(const RunRecord& record);
/// One figure of both splits, against the baselines.
Plot measurePlot(const RunRecord& record, FigureId id, TimeAxis time);

/// One bound's terms over the run, stacked.
Plot termsPlot(const RunRecord& record, const std::string& bound, TimeAxis time);
/// A bound against the number of examples, all else equal.
Plot examplesPlot(const BoundReport& report, double target);

} // namespace tightrope::ui
