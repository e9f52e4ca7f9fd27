#pragma once

#include <QRectF>

#include <functional>
#include <vector>

namespace tightrope::ui {

/// Finds the items near an area, by the bounds around runs of consecutive ones, and around runs of
/// those. It is quick to make, and selective when items with near numbers lie near each other.
class RunIndex {
public:
    RunIndex() = default;
    /// `boundsOf(first, end)` may be a point or a line.
    RunIndex(int count, const std::function<QRectF(int first, int end)>& boundsOf);

    /// Every item that may touch the area, and some others, in rising order.
    std::vector<int> near(const QRectF& area) const;

private:
    int count_ = 0;
    std::vector<QRectF> runs_;
    std::vector<QRectF> groups_;
};

} // namespace tightrope::ui
