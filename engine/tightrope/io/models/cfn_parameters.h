#pragma once

#include <tightrope/io/models/global_functions.h>
#include <tightrope/io/text/lexer.h>

namespace tightrope {

inline constexpr std::string_view cfnOpen = "{[";
inline constexpr std::string_view cfnClose = "}]";

/// The "params" of a function in a CFN file. With tags they may come in any order.
class CfnParameters : public FunctionParameters {
public:
    explicit CfnParameters(const Source& source) : file_(source) {}

    /// Takes everything from the opening bracket to the closing one.
    void readParameters(Lexer& lexer);
    /// Refuses any that were not asked for.
    void finishParameters() const;

    std::string_view word(std::string_view tag) override;
    Words list(std::string_view tag, int width, std::optional<std::int64_t> count) override;
    std::vector<Words> lists(std::string_view tag, int width, std::int64_t count) override;
    std::optional<std::int64_t> earlyCount() override { return std::nullopt; }

private:
    /// A word, or a list with its brackets.
    struct Item {
        std::vector<Lexeme> lexemes;
        bool isUsed = false;
    };

    std::span<const Lexeme> take(std::string_view tag, bool isList);
    std::vector<Words> tuplesOf(std::string_view tag);

    const Source& file_;
    std::string_view place_;
    std::vector<Item> items_;
    bool hasTags_ = false;
};

} // namespace tightrope
