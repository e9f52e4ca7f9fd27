#pragma once

#include <tightrope/core/run_control.h>

#include <cstdint>
#include <string>
#include <vector>

/// The table in Honorio and Jaakkola's slides, and how the two trainers' costs grow.
namespace tightrope {

/// To be shown with the table.
inline constexpr std::string_view reconstructionNote =
    "The slides give the table but no protocol. This protocol is a reconstruction, fitted to "
    "reproduce their figures.";

struct ReproduceOptions {
    std::vector<std::string> spaces{"trees", "dags", "sets"};
    int repetitions = 30;
    bool withoutH = false; ///< The ablation: the hinge leaves H out.
    std::uint64_t seed = 0;
};

struct TableCell {
    std::optional<double> mean;      ///< Nothing before the first repetition.
    std::optional<double> interval;  ///< Half the width of the 95% interval; it needs two.
    std::optional<double> published; ///< Nothing for times, and in the ablation.
    std::optional<double> publishedInterval;
};

struct TableRow {
    std::string space;
    std::string method;        ///< "all", "random" or "random/all"
    int repetitions = 0;       ///< Those done so far.
    TableCell trainDistortion; ///< A share, as is the next.
    TableCell testDistortion;
    TableCell distance;
    TableCell angle; ///< In degrees.
    TableCell trainSeconds;
    TableCell testSeconds;
    double publishedTimeRatio = 1; ///< The slides' training time, over that of "all".
};

using TableObserver = std::function<void(const std::vector<TableRow>&)>;

/// Three rows for each space. `observer` gets the whole table after each repetition, one call at a
/// time but on any thread. If it is stopped, the table holds the repetitions that were finished.
/// Throws Error for an unknown space.
std::vector<TableRow> reproduceRandomOutputs(const ReproduceOptions& options = {},
                                             const RunControl& control = {},
                                             const TableObserver& observer = {});

/// Seconds to find one example's most violating output, under random weights.
struct ScalingPoint {
    int nodes = 0;
    double logOutputs = 0;
    int proposals = 0; ///< As beta asks, for 100 examples.
    double maxRandomSeconds = 0;
    std::optional<double> maxAllSeconds; ///< Nothing where the trees are too many to enumerate.
};

/// On directed spanning trees of each size; fewer if it is stopped.
std::vector<ScalingPoint> measureTreeScaling(const std::vector<int>& nodes = {4, 5, 6, 7, 10, 14,
                                                                              20, 28, 38, 50},
                                             const RunControl& control = {});

} // namespace tightrope
