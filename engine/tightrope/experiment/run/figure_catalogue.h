#pragma once

#include <span>
#include <string_view>

namespace tightrope {

struct FigureInfo {
    std::string_view name;
    std::string_view label;
    std::string_view definition;
    enum class Scope {
        Run,        ///< In `RunRecord::facts`.
        Checkpoint, ///< In `Checkpoint::figures`.
        /// There too, as "train.NAME" and "test.NAME". For random weights, the reference line,
        /// it is in `RunRecord::facts` as "random.NAME"; and for multi-label data as
        /// "balanced.NAME", with the labels' own weights divided by the root of their number.
        Split,
    } scope;
};

std::span<const FigureInfo> figureCatalogue();
/// Accepts a name with or without its prefix; null if there is no such figure.
const FigureInfo* findFigure(std::string_view name);

} // namespace tightrope
