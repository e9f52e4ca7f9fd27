#include <tightrope/io/text/json_text.h>

#include <tightrope/core/error.h>
#include <tightrope/core/limits.h>

#include <fmt/format.h>

namespace tightrope {
namespace {

/// Checks the nesting, and makes null of the NaN that Python writes for a missing number.
std::string checkedJson(std::string_view text) {
    std::string checked;
    std::size_t copied = 0;
    std::int64_t depth = 0;
    bool quoted = false;
    for (std::size_t index = 0; index < text.size(); ++index) {
        const char c = text[index];
        if (quoted) {
            index += c == '\\';
        } else if ((c == '[' || c == '{') && ++depth > limits::nesting) {
            throw Error(fmt::format("brackets nest deeper than the limit of {}", limits::nesting));
        } else if (c == ']' || c == '}') {
            --depth;
        } else if (text.substr(index).starts_with("NaN")) {
            checked.append(text.substr(copied, index - copied)).append("null");
            copied = index + 3;
        }
        quoted = quoted != (c == '"');
    }
    return checked.append(text.substr(copied));
}

} // namespace

nlohmann::json parseJson(std::string_view text) {
    try {
        return nlohmann::json::parse(checkedJson(text));
    } catch (const nlohmann::json::exception& error) {
        std::string_view cause = error.what();
        cause = cause.substr(0, cause.find("; last read"));
        const std::size_t column = cause.find("column ");
        cause.remove_prefix(column != std::string_view::npos ? column : cause.find(']') + 2);
        throw Error(fmt::format("this is not valid JSON: {}", cause.substr(0, 200)));
    }
}

std::string jsonText(const nlohmann::json& value) {
    return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

} // namespace tightrope
