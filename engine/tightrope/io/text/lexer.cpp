#include <tightrope/io/text/lexer.h>

#include <tightrope/core/words.h>

#include <fmt/format.h>

#include <algorithm>

namespace tightrope {
namespace {

bool isAmong(char c, std::string_view set) {
    return std::ranges::find(set, c) != set.end();
}

} // namespace

Lexer::Lexer(Source& source, std::string_view marks, std::string_view fillers, Comments comments)
    : source_(&source), comments_(comments), rest_(trimmed(source.text())) {
    for (const auto& [bytes, role] :
         {std::pair<std::string_view, Role>(" \t\n\v\f\r", Role::Filler),
          {"/#%\xc2", Role::Doubtful},
          {fillers, Role::Filler},
          {marks, Role::Mark}}) {
        for (const unsigned char byte : bytes) {
            roles_[byte] = role;
        }
    }
    advance();
}

bool Lexer::accept(std::string_view marks) {
    if (!isAmong(ahead_.mark, marks)) {
        return false;
    }
    advance();
    return true;
}

bool Lexer::acceptWord(std::string_view lower) {
    if (!equalsIgnoringCase(ahead_.text, lower)) {
        return false;
    }
    advance();
    return true;
}

Lexeme Lexer::take(std::string_view what) {
    if (atEnd_) {
        failExpecting(what);
    }
    const Lexeme taken = ahead_;
    advance();
    return taken;
}

void Lexer::expect(std::string_view marks) {
    if (!accept(marks)) {
        failExpecting(inQuotes(marks.substr(0, 1)));
    }
}

std::string_view Lexer::word(std::string_view what) {
    if (atEnd_ || ahead_.mark != 0) {
        failExpecting(what);
    }
    const std::string_view text = ahead_.text;
    advance();
    return text;
}

double Lexer::number(std::string_view what) {
    const auto value = parseNumber(ahead_.text);
    if (!value) {
        failExpecting(what);
    }
    advance();
    return *value;
}

void Lexer::skipPast(char mark) {
    if (ahead_.mark != mark) {
        bool quoted = false;
        for (; !rest_.empty() && (quoted || rest_[0] != mark); rest_.remove_prefix(1)) {
            quoted = rest_[0] != '\n' && quoted != (rest_[0] == '"');
        }
        advance();
    }
    expect({&mark, 1});
}

void Lexer::failExpecting(std::string_view what) const {
    source_->fail(ahead_.text,
                  atEnd_ ? fmt::format("the file ends where {} should be", what)
                         : fmt::format("expected {}, found {}", what, inQuotes(ahead_.text)));
}

bool Lexer::startsComment(std::string_view text) const {
    return (text[0] == '/' && (text.starts_with("//") || text.starts_with("/*"))) ||
           (text[0] == '%' && comments_ == Comments::Percent);
}

bool Lexer::atHashComment() const {
    if (comments_ != Comments::Hash || rest_[0] != '#') {
        return false;
    }
    const std::string_view before(source_->text().begin(), rest_.begin());
    const std::size_t last = before.find_last_not_of(" \t");
    return last == std::string_view::npos || before[last] == '\n' || rest_.size() == 1 ||
           isSpace(rest_[1]);
}

void Lexer::skipFillers() {
    while (!rest_.empty()) {
        const Role role = roleOf(rest_[0]);
        if (role != Role::Filler && role != Role::Doubtful) {
            return;
        }
        if (role == Role::Filler) {
            rest_.remove_prefix(1);
        } else if (rest_.starts_with("\xc2\xa0")) {
            rest_.remove_prefix(2);
        } else if (rest_.starts_with("/*")) {
            const std::size_t end = rest_.find("*/", 2);
            if (end == std::string_view::npos) {
                source_->fail(rest_, "this comment never ends");
            }
            rest_.remove_prefix(end + 2);
        } else if (startsComment(rest_) || atHashComment()) {
            takeUntil(rest_, '\n');
        } else {
            return;
        }
    }
}

void Lexer::advance() {
    skipFillers();
    source_->reached(rest_);
    atEnd_ = rest_.empty();
    std::size_t length = 0;
    if (atEnd_) {
        ahead_ = {rest_};
    } else if (roleOf(rest_[0]) == Role::Mark) {
        length = 1;
        ahead_ = {rest_.substr(0, 1), rest_[0]};
    } else if (rest_[0] == '"') {
        for (length = 1; length < rest_.size() && !isAmong(rest_[length], "\"\n");) {
            length += rest_[length] == '\\' ? 2 : 1;
        }
        if (length >= rest_.size() || rest_[length] != '"') {
            source_->fail(rest_, "this quotation mark is never closed");
        }
        ahead_ = {rest_.substr(1, length++ - 1), 0, true};
    } else {
        while (length < rest_.size() &&
               (roleOf(rest_[length]) == Role::Word || (roleOf(rest_[length]) == Role::Doubtful &&
                                                        !startsComment(rest_.substr(length))))) {
            ++length;
        }
        ahead_ = {rest_.substr(0, length)};
    }
    rest_.remove_prefix(length);
}

} // namespace tightrope
