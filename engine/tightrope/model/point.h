#pragma once

namespace tightrope {

struct Point {
    double x = 0;
    double y = 0;

    bool operator==(const Point& other) const = default;
};

} // namespace tightrope
