#include "ui/shell/extensions.h"

#include <map>

namespace tightrope::ui {
namespace {

std::multimap<int, void (*)(Extensions&)>& extenders() {
    static std::multimap<int, void (*)(Extensions&)> registered;
    return registered;
}

} // namespace

bool registerExtension(int rank, void (*extend)(Extensions&)) {
    extenders().emplace(rank, extend);
    return true;
}

const Extensions& extensions() {
    static const Extensions all = [] {
        Extensions found;
        for (const auto& [rank, extend] : extenders()) {
            extend(found);
        }
        return found;
    }();
    return all;
}

} // namespace tightrope::ui
