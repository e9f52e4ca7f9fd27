#pragma once

#include <tightrope/model/layout/layout.h>

#include <cmath>

namespace tightrope {

struct Box {
    Point centre;
    Point size;

    /// Boxes that only touch do not overlap.
    bool overlaps(const Box& other) const {
        constexpr double roundingError = 1e-7;
        return 2 * std::abs(centre.x - other.centre.x) < size.x + other.size.x - roundingError &&
               2 * std::abs(centre.y - other.centre.y) < size.y + other.size.y - roundingError;
    }
};

/// Finds the boxes near a place, by hashing the square cells that each one covers.
class BoxIndex {
public:
    /// It is quickest when `cell` is the size of a typical box, and about `expected` are added.
    BoxIndex(double cell, std::size_t expected);

    void add(const Box& box);
    bool isFree(const Box& box) const;
    /// Adds the box if it is free.
    bool claim(const Box& box);
    /// Numbered in the order of adding. A box may be listed several times.
    std::vector<int> overlapping(const Box& box, std::size_t most) const;

private:
    struct Link {
        int box;
        int next;
    };

    /// Stops, and returns false, as soon as `visit` does.
    template <class Visit>
    bool forBuckets(const Box& box, Visit visit) const;

    double cell_;
    std::vector<Box> boxes_;
    std::vector<int> firstLinks_;
    std::vector<Link> links_;
};

/// Positions at which boxes of these sizes do not overlap. A layout that is crowded all over is
/// enlarged, so that it keeps its shape; then the boxes that still collide step aside. A layout
/// without overlaps comes back as it is.
Layout spreadApart(Layout layout, std::span<const Point> sizes);

} // namespace tightrope
