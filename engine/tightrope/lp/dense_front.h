#pragma once

#include <tightrope/core/run_control.h>

#include <vector>

/// The dense steps of SparseLdl. A panel holds `width` columns of `height` values, one column after
/// another; only those on and below the diagonal count.
namespace tightrope {

class DenseFront {
public:
    explicit DenseFront(const RunControl& control) : control_(control) {}

    /// Leaves L in the panel, with D on its diagonal. False if a pivot was 0, or if it was stopped.
    bool eliminate(double* panel, int height, int width);
    /// For an eliminated panel: the first `columns` columns of minus L D L', over the rows from
    /// `firstRow` down. They last until the next call.
    const double* changeBelow(const double* panel, int height, int width, int firstRow,
                              int columns);
    bool isStopped() const { return isStopped_; }

private:
    void count(double work);

    const RunControl& control_;
    std::vector<double> packed_;
    std::vector<double> change_;
    double unchecked_ = 0; ///< The work since it last asked whether to stop.
    bool isStopped_ = false;
};

/// These two together solve with L D L'. `values` has one for each of the panel's rows.
void substituteForwards(const double* panel, int height, int width, double* values);
void substituteBackwards(const double* panel, int height, int width, double* values);

} // namespace tightrope
