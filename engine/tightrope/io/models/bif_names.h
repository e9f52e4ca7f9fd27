#pragma once

#include <tightrope/io/text/lexer.h>

#include <functional>
#include <span>

/// BIF's grammar has names of one word, but real files have "very low" and "(0,5]" without quotes.
/// So a list is cut at its commas; failing that, at those outside brackets; and failing that, at
/// spaces too.
namespace tightrope {

struct BifName {
    std::string text;
    std::string_view place;
};

/// The first reading that `fits`; if none does, the names between the commas.
std::vector<BifName> bifNames(std::span<const Lexeme> list,
                              const std::function<bool(const std::vector<BifName>&)>& fits);
/// The first reading that gives `count` names.
std::vector<BifName> bifNames(std::span<const Lexeme> list, std::size_t count);

} // namespace tightrope
