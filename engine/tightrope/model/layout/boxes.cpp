#include <tightrope/model/layout/boxes.h>

#include <algorithm>
#include <bit>

namespace tightrope {

BoxIndex::BoxIndex(double cell, std::size_t expected)
    : cell_(cell), firstLinks_(std::bit_ceil(4 * expected + 16), -1) {
    boxes_.reserve(expected);
    links_.reserve(4 * expected);
}

template <class Visit>
bool BoxIndex::forBuckets(const Box& box, Visit visit) const {
    const auto cellOf = [this](double at) {
        return static_cast<std::int64_t>(std::floor(std::clamp(at / cell_, -1e9, 1e9)));
    };
    const std::int64_t right = cellOf(box.centre.x + box.size.x / 2);
    const std::int64_t top = cellOf(box.centre.y - box.size.y / 2);
    const std::int64_t bottom = cellOf(box.centre.y + box.size.y / 2);
    for (std::int64_t column = cellOf(box.centre.x - box.size.x / 2); column <= right; ++column) {
        for (std::int64_t row = top; row <= bottom; ++row) {
            if (!visit(static_cast<std::size_t>(column * 7919 + row) & (firstLinks_.size() - 1))) {
                return false;
            }
        }
    }
    return true;
}

void BoxIndex::add(const Box& box) {
    forBuckets(box, [this](std::size_t bucket) {
        links_.push_back({static_cast<int>(boxes_.size()), firstLinks_[bucket]});
        firstLinks_[bucket] = static_cast<int>(links_.size()) - 1;
        return true;
    });
    boxes_.push_back(box);
}

bool BoxIndex::isFree(const Box& box) const {
    return forBuckets(box, [&](std::size_t bucket) {
        for (int link = firstLinks_[bucket]; link >= 0; link = links_[link].next) {
            if (boxes_[links_[link].box].overlaps(box)) {
                return false;
            }
        }
        return true;
    });
}

bool BoxIndex::claim(const Box& box) {
    const bool free = isFree(box);
    if (free) {
        add(box);
    }
    return free;
}

std::vector<int> BoxIndex::overlapping(const Box& box, std::size_t most) const {
    std::vector<int> found;
    forBuckets(box, [&](std::size_t bucket) {
        for (int link = firstLinks_[bucket]; link >= 0 && found.size() < most;
             link = links_[link].next) {
            if (boxes_[links_[link].box].overlaps(box)) {
                found.push_back(links_[link].box);
            }
        }
        return found.size() < most;
    });
    return found;
}

namespace {

Point meanOf(std::span<const Point> points) {
    Point mean;
    for (const Point& point : points) {
        mean = {mean.x + point.x / std::ssize(points), mean.y + point.y / std::ssize(points)};
    }
    return mean;
}

/// For each box, the enlargement of the layout that would free it; 1 if it is free already.
std::vector<double> growthsNeeded(const Layout& layout, std::span<const Point> sizes) {
    constexpr double mostGrowth = 6; // Boxes on one spot would need an infinite one.
    constexpr std::size_t mostCompared = 40;
    BoxIndex index(meanOf(sizes).x, layout.size());
    std::vector<double> needed(layout.size(), 1);
    for (std::size_t first = 0; first < layout.size(); ++first) {
        const Box box{layout[first], sizes[first]};
        for (const int second : index.overlapping(box, mostCompared)) {
            const auto along = [&](double Point::* axis) {
                return (sizes[first].*axis + sizes[second].*axis) /
                       (2 * std::abs(layout[first].*axis - layout[second].*axis) + 1e-12);
            };
            const double growth = std::min({along(&Point::x), along(&Point::y), mostGrowth});
            needed[first] = std::max(needed[first], growth);
            needed[second] = std::max(needed[second], growth);
        }
        index.add(box);
    }
    return needed;
}

void enlarge(Layout& layout, Point growth) {
    const Point middle = meanOf(layout);
    for (Point& at : layout) {
        at = {middle.x + growth.x * (at.x - middle.x), middle.y + growth.y * (at.y - middle.y)};
    }
}

/// Each box in turn takes the nearest free place on a spiral around its own.
void stepAside(Layout& layout, std::span<const Point> sizes) {
    constexpr double goldenAngle = 2.399963;
    const Point step = meanOf(sizes);
    BoxIndex index(step.x, layout.size());
    for (std::size_t box = 0; box < layout.size(); ++box) {
        const Point home = layout[box];
        for (double turn = 1; !index.claim({layout[box], sizes[box]}); ++turn) {
            // The second term gets a box out of a large crowd in few turns.
            const double radius = 0.1 * std::sqrt(turn) + std::pow(turn / 300, 3);
            layout[box] = {home.x + step.x * radius * std::cos(goldenAngle * turn),
                           home.y + step.y * radius * std::sin(goldenAngle * turn)};
        }
    }
}

} // namespace

Layout spreadApart(Layout layout, std::span<const Point> sizes) {
    std::vector<double> needed = growthsNeeded(layout, sizes);
    const auto crowded = std::ranges::count_if(needed, [](double growth) { return growth > 1; });
    if (crowded == 0) {
        return layout;
    }
    if (crowded >= 4 && 3 * crowded >= std::ssize(layout)) {
        // Long names need room sideways only, and a window is wider than it is tall.
        const Point typical = meanOf(sizes);
        enlarge(layout,
                {std::clamp(typical.x / typical.y, layout.size() < 20 ? 1.0 : 1.7, 2.0), 1});
        needed = growthsNeeded(layout, sizes);
        std::ranges::sort(needed);
        const double usual = needed[needed.size() * 3 / 4];
        const double growth = needed.back() < 1.35 * usual ? needed.back() : usual;
        enlarge(layout, {growth, growth});
    }
    stepAside(layout, sizes);
    return layout;
}

} // namespace tightrope
