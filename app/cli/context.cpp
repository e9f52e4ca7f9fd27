#include "app/cli/context.h"

#include <fmt/format.h>

namespace tightrope::cli {

void Context::warn(const std::string& message) {
    printWarning(message);
    warnings_.push_back(message);
}

void Context::warn(const std::vector<std::string>& messages) {
    for (const std::string& message : messages) {
        warn(message);
    }
}

void Context::printJson(Json object) const {
    object["warnings"] = warnings_;
    fmt::print("{}\n", object.dump(-1, ' ', false, Json::error_handler_t::replace));
}

} // namespace tightrope::cli
