#pragma once

#include <span>
#include <vector>

namespace tightrope {

/// Lists of ints, stored end to end.
class Lists {
public:
    Lists() = default;
    /// List k holds, in increasing order, every i with owners[i] == k.
    static Lists grouping(int count, std::span<const int> owners);

    void add(std::span<const int> list);
    int count() const { return static_cast<int>(starts_.size()) - 1; }
    std::span<const int> operator[](int index) const {
        return {items_.data() + starts_[index], items_.data() + starts_[index + 1]};
    }

private:
    std::vector<int> items_;
    std::vector<int> starts_{0};
};

} // namespace tightrope
