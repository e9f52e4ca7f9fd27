#include <tightrope/io/models/bif_names.h>

namespace tightrope {
namespace {

struct BifCuts {
    bool insideBrackets;
    bool atSpaces;
    bool atBars; ///< "|" stands between a child and its parents, and in some lists of states.
};

std::vector<BifName> cutBifNames(std::span<const Lexeme> list, BifCuts cuts) {
    std::vector<BifName> names;
    const Lexeme* previous = nullptr; // The last piece of the name so far.
    bool bracketed = false;
    for (const Lexeme& piece : list) {
        const bool mayCut = cuts.insideBrackets || !bracketed;
        if (mayCut && (piece.mark == ',' || (piece.mark == '|' && cuts.atBars))) {
            previous = nullptr;
            continue;
        }
        const bool touches = previous != nullptr && previous->text.end() == piece.text.begin();
        if (previous == nullptr ||
            (mayCut && !touches && (cuts.atSpaces || (piece.quoted && previous->quoted)))) {
            names.push_back({std::string(piece.text), piece.text});
        } else {
            // A space after an interval's comma may come and go between the declaration and a row.
            names.back()
                .text.append(touches || previous->mark == ',' ? "" : " ")
                .append(piece.text);
        }
        // An interval's ends need not match: "[0,5)" and "]0,5[" are both in use.
        if (std::string_view("()[]").find(piece.mark) != std::string_view::npos) {
            bracketed = !bracketed && piece.mark != ')';
        }
        previous = &piece;
    }
    return names;
}

} // namespace

std::vector<BifName> bifNames(std::span<const Lexeme> list,
                              const std::function<bool(const std::vector<BifName>&)>& fits) {
    for (const bool atSpaces : {false, true}) {
        for (const bool insideBrackets : {true, false}) {
            for (const bool atBars : {true, false}) {
                if (auto names = cutBifNames(list, {insideBrackets, atSpaces, atBars});
                    fits(names)) {
                    return names;
                }
            }
        }
    }
    return cutBifNames(list, {true, false, true});
}

std::vector<BifName> bifNames(std::span<const Lexeme> list, std::size_t count) {
    return bifNames(list, [&](const std::vector<BifName>& names) { return names.size() == count; });
}

} // namespace tightrope
