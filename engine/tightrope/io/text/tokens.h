#pragma once

#include <tightrope/io/text/source.h>

#include <span>

namespace tightrope {

/// Steps through words and numbers that white space separates. "#" starts a comment.
/// In each call `what` names the thing expected, for the message if something else is there.
class Tokens {
public:
    explicit Tokens(Source& source)
        : source_(source), next_(source.text().data()), end_(next_ + source.text().size()) {}

    /// Skips to the next token; false at the end of the file.
    bool more();
    /// The token read last, as a place for messages.
    std::string_view last() const { return last_; }
    std::string_view rest() const { return {next_, end_}; }
    /// No more tokens than this are left, which exposes a header that promises too much.
    std::int64_t mostLeft() const { return (end_ - next_ + 1) / 2; }

    std::string_view word(std::string_view what);
    /// A whole number of at least 0.
    std::int64_t count(std::string_view what);
    double number(std::string_view what);
    /// Stops early at the end of the file, and returns how many were read.
    std::size_t numbers(std::span<double> values, std::string_view what);
    /// Skips `tokens` if exactly that text comes next.
    bool skip(std::string_view tokens);
    /// Goes back to a place that was passed.
    void rewind(std::string_view place) { next_ = place.data(); }
    /// Warns about anything that is left.
    void finish();

private:
    Source& source_;
    const char* next_;
    const char* end_;
    std::string_view last_;
};

} // namespace tightrope
