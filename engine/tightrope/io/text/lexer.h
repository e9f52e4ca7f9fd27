#pragma once

#include <tightrope/io/text/source.h>

#include <array>

namespace tightrope {

/// A word, a quoted string without its quotes, or one punctuation mark.
struct Lexeme {
    std::string_view text;
    char mark = 0; ///< The punctuation mark, if it is one.
    bool quoted = false;
};

/// Splits formats that have brackets. Comments are as in C, and end a word that they touch.
class Lexer {
public:
    /// What starts a comment besides C's marks. "#" does so only if it is first on its line or
    /// stands alone, and "%" anywhere outside quotes.
    enum class Comments { OnlyC, Hash, Percent };

    /// `marks` stand alone; `fillers` count as white space. A copy keeps the place to come back to.
    Lexer(Source& source, std::string_view marks, std::string_view fillers, Comments comments);

    bool atEnd() const { return atEnd_; }
    /// At the end of the file it is empty.
    const Lexeme& peek() const { return ahead_; }
    /// Takes the next lexeme if it is one of these marks.
    bool accept(std::string_view marks);
    /// Takes the next lexeme if it is this word, in any case.
    bool acceptWord(std::string_view lower);
    /// Takes the next lexeme, whatever it is. `what` is as for word().
    Lexeme take(std::string_view what);
    void expect(std::string_view marks);
    /// `what` names the thing expected, for the message if something else is there.
    std::string_view word(std::string_view what);
    double number(std::string_view what);
    /// Passes over free text, up to and including a mark outside quotes.
    void skipPast(char mark);
    [[noreturn]] void failExpecting(std::string_view what) const;

private:
    /// A doubtful byte may start a comment or a no-break space, and is otherwise part of a word.
    enum class Role : char { Word, Doubtful, Filler, Mark };

    Role roleOf(char c) const { return roles_[static_cast<unsigned char>(c)]; }
    void advance();
    void skipFillers();

    bool atHashComment() const;
    bool startsComment(std::string_view text) const;

    Source* source_;
    Comments comments_;
    std::array<Role, 256> roles_{}; ///< By byte.
    std::string_view rest_;
    Lexeme ahead_;
    bool atEnd_ = false;
};

} // namespace tightrope
