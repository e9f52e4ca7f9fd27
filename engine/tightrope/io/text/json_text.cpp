#include <tightrope/io/text/json_text.h>

#include <tightrope/core/error.h>
#include <tightrope/core/limits.h>

#include <fmt/format.h>

namespace tightrope {
namespace {

/// Python writes NaN for a missing number, where JSON has null.
std::string withNullForNaN(std::string_view text) {
    std::string changed;
    std::size_t copied = 0;
    bool quoted = false;
    for (std::size_t index = 0; index < text.size(); ++index) {
        const char c = text[index];
        if (quoted) {
            index += c == '\\';
        } else if (text.substr(index).starts_with("NaN")) {
            changed.append(text.substr(copied, index - copied)).append("null");
            copied = index + 3;
        }
        quoted = quoted != (c == '"');
    }
    return changed.append(text.substr(copied));
}

/// The parser's own builder, with a count of the depth in its callbacks. The simpler callback of
/// json::parse() would do, but it takes quadratic time on a long list of objects.
class ShallowJsonBuilder : public nlohmann::detail::json_sax_dom_parser<nlohmann::json> {
public:
    ShallowJsonBuilder(nlohmann::json& value, const std::function<void()>& look)
        : json_sax_dom_parser(value), look_(look) {}

    // NOLINTBEGIN(readability-identifier-naming): the parser calls these by name.
    bool start_object(std::size_t size) {
        return descend() && json_sax_dom_parser::start_object(size);
    }
    bool start_array(std::size_t size) {
        return descend() && json_sax_dom_parser::start_array(size);
    }
    bool end_object() {
        --depth_;
        return json_sax_dom_parser::end_object();
    }
    bool end_array() {
        --depth_;
        return json_sax_dom_parser::end_array();
    }
    // NOLINTEND(readability-identifier-naming)

private:
    bool descend() {
        if (++opened_ % 4096 == 0 && look_) {
            look_();
        }
        return ++depth_ <= limits::nesting;
    }

    const std::function<void()>& look_;
    std::int64_t opened_ = 0;
    int depth_ = 0;
};

} // namespace

nlohmann::json parseJson(std::string_view text, const std::function<void()>& look) {
    std::string changed;
    if (text.find("NaN") != std::string_view::npos) {
        text = changed = withNullForNaN(text);
    }
    try {
        nlohmann::json value;
        if (ShallowJsonBuilder builder(value, look); !nlohmann::json::sax_parse(text, &builder)) {
            throw Error(fmt::format("brackets nest deeper than the limit of {}", limits::nesting));
        }
        return value;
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
