#pragma once

#include <tightrope/core/run_control.h>

#include <algorithm>
#include <vector>

namespace tightrope {

/// Drops items, in ever smaller runs and from the back, for as long as the rest suffice.
template <class Item, class Suffices>
void dropSpare(std::vector<Item>& items, const RunControl& control, Suffices suffices) {
    for (auto run = std::ssize(items) / 2; run > 0; run /= 2) {
        for (auto end = std::ssize(items); end > 0 && !control.shouldStop(); end -= run) {
            std::vector<Item> rest = items;
            rest.erase(rest.begin() + std::max<std::ptrdiff_t>(0, end - run), rest.begin() + end);
            if (suffices(rest)) {
                items = std::move(rest);
            }
        }
    }
}

} // namespace tightrope
