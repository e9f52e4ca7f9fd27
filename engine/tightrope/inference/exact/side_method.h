#pragma once

#include <tightrope/inference/exact/incumbent.h>

namespace tightrope {

/// A search for assignments that beat an incumbent, which can be set aside and taken up again.
class SideMethod {
public:
    SideMethod() = default;
    SideMethod(const SideMethod&) = delete;
    SideMethod& operator=(const SideMethod&) = delete;
    virtual ~SideMethod() = default;

    /// Works for about this many table operations. True once nothing can beat the incumbent.
    virtual bool advance(double allowance) = 0;
    /// On the assignments that beat the incumbent.
    virtual double bound() const = 0;
    /// So far, with that of setting up.
    virtual double work() const = 0;
};

} // namespace tightrope
