#include <tightrope/core/error.h>

#include <utility>

namespace tightrope {
namespace {

std::string located(const std::string& file, std::int64_t line, const std::string& cause) {
    if (file.empty()) {
        return cause;
    }
    return file + (line > 0 ? ":" + std::to_string(line) : "") + ": " + cause;
}

} // namespace

Error::Error(std::string cause, Kind kind) : Error({}, 0, std::move(cause), kind) {}

Error::Error(std::string file, std::int64_t line, std::string cause, Kind kind)
    : std::runtime_error(located(file, line, cause)), file_(std::move(file)), line_(line),
      cause_(std::move(cause)), kind_(kind) {}

} // namespace tightrope
