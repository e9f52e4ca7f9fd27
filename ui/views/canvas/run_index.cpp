#include "ui/views/canvas/run_index.h"

#include <algorithm>

namespace tightrope::ui {

namespace {

constexpr int itemsInRun = 4;
constexpr int runsInGroup = 24;

/// Unlike QRectF's own functions, these two take a rectangle without area seriously.
bool touches(const QRectF& first, const QRectF& second) {
    return first.bottom() >= second.top() && first.top() <= second.bottom() &&
           first.right() >= second.left() && first.left() <= second.right();
}

QRectF around(const QRectF& first, const QRectF& second) {
    return {QPointF(std::min(first.left(), second.left()), std::min(first.top(), second.top())),
            QPointF(std::max(first.right(), second.right()),
                    std::max(first.bottom(), second.bottom()))};
}

} // namespace

RunIndex::RunIndex(int count, const std::function<QRectF(int, int)>& boundsOf) : count_(count) {
    runs_.reserve(count / itemsInRun + 1);
    for (int first = 0; first < count; first += itemsInRun) {
        const QRectF run = boundsOf(first, std::min(first + itemsInRun, count));
        if (runs_.size() % runsInGroup == 0) {
            groups_.push_back(run);
        }
        groups_.back() = around(groups_.back(), run);
        runs_.push_back(run);
    }
}

std::vector<int> RunIndex::near(const QRectF& area) const {
    std::vector<int> found;
    for (int group = 0; group < std::ssize(groups_); ++group) {
        const int end = touches(groups_[group], area)
                            ? std::min<int>((group + 1) * runsInGroup, runs_.size())
                            : 0;
        for (int run = group * runsInGroup; run < end; ++run) {
            const int last =
                touches(runs_[run], area) ? std::min((run + 1) * itemsInRun, count_) : 0;
            for (int item = run * itemsInRun; item < last; ++item) {
                found.push_back(item);
            }
        }
    }
    return found;
}

} // namespace tightrope::ui
