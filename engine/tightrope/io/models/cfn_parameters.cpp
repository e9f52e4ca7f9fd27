#include <tightrope/io/models/cfn_parameters.h>

#include <tightrope/core/words.h>

#include <fmt/format.h>

#include <algorithm>

namespace tightrope {
namespace {

int depthChange(const Lexeme& lexeme) {
    return lexeme.mark == 0 ? 0 : cfnOpen.find(lexeme.mark) != std::string_view::npos ? 1 : -1;
}

} // namespace

void CfnParameters::readParameters(Lexer& lexer) {
    place_ = lexer.peek().text;
    items_.clear();
    hasTags_ = false;
    for (lexer.expect(cfnOpen); !lexer.accept(cfnClose);) {
        auto& lexemes = items_.emplace_back().lexemes;
        for (std::int64_t depth = 0; lexemes.empty() || depth > 0;) {
            depth += depthChange(lexemes.emplace_back(lexer.take("a closing bracket")));
        }
    }
}

void CfnParameters::finishParameters() const {
    if (const auto idle = std::ranges::find(items_, false, &Item::isUsed); idle != items_.end()) {
        const std::string_view text = idle->lexemes[0].text;
        file_.fail(text, "the function has no use for the parameter " + inQuotes(text));
    }
}

std::span<const Lexeme> CfnParameters::take(std::string_view tag, bool isList) {
    auto item = std::ranges::find_if(
        items_, [&](const Item& own) { return !own.isUsed && own.lexemes[0].text == tag; });
    if (item != items_.end()) {
        hasTags_ = true;
        item++->isUsed = true;
    } else if (!hasTags_) {
        item = std::ranges::find(items_, false, &Item::isUsed);
    }
    if (item == items_.end()) {
        file_.fail(place_, "the function's parameters lack " + inQuotes(tag));
    }
    if ((item->lexemes.size() > 1) != isList) {
        file_.fail(item->lexemes[0].text,
                   fmt::format("{} must {}be a list", inQuotes(tag), isList ? "" : "not "));
    }
    item->isUsed = true;
    return item->lexemes;
}

std::string_view CfnParameters::word(std::string_view tag) {
    return take(tag, false)[0].text;
}

/// Each inner list is a tuple, and so is each word that stands outside them.
std::vector<FunctionParameters::Words> CfnParameters::tuplesOf(std::string_view tag) {
    std::vector<Words> tuples;
    std::int64_t depth = 0;
    for (const Lexeme& lexeme : take(tag, true)) {
        if (depth == 1 && depthChange(lexeme) >= 0) {
            tuples.emplace_back();
        }
        if (lexeme.mark == 0) {
            tuples.back().push_back(lexeme.text);
        }
        depth += depthChange(lexeme);
    }
    return tuples;
}

FunctionParameters::Words CfnParameters::list(std::string_view tag, int width,
                                              std::optional<std::int64_t> count) {
    Words words;
    for (const Words& tuple : tuplesOf(tag)) {
        if (std::ssize(tuple) != width) {
            file_.fail(
                tuple.empty() ? place_ : tuple[0],
                fmt::format("each item of {} needs {}", inQuotes(tag), counted(width, "value")));
        }
        words.insert(words.end(), tuple.begin(), tuple.end());
    }
    if (count && std::ssize(words) != *count * width) {
        file_.fail(place_, fmt::format("{} needs {}", inQuotes(tag), counted(*count, "item")));
    }
    return words;
}

std::vector<FunctionParameters::Words> CfnParameters::lists(std::string_view tag, int width,
                                                            std::int64_t count) {
    std::vector<Words> all = tuplesOf(tag);
    if (std::ssize(all) != count ||
        std::ranges::any_of(all, [&](const Words& words) { return words.size() % width != 0; })) {
        file_.fail(place_, fmt::format("{} needs {}{}", inQuotes(tag), counted(count, "list"),
                                       width == 2 ? " of pairs" : ""));
    }
    return all;
}

} // namespace tightrope
