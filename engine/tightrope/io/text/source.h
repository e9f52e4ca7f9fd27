#pragma once

#include <tightrope/io/text/bytes.h>

#include <string_view>
#include <vector>

namespace tightrope {

/// What every reader reads: a file's text as UTF-8 with "\n" line ends, however it was saved.
/// A place in it is any view into text(); its line is counted only when a message needs it.
class Source {
public:
    /// `encoding` is a name that iconv knows, or empty for UTF-8.
    explicit Source(const std::filesystem::path& path, const RunControl& control = {},
                    const std::string& encoding = {});
    /// For bytes that are in memory already; `path` names them in messages.
    Source(std::filesystem::path path, std::string bytes, RunControl control = {},
           const std::string& encoding = {});
    Source(const Source&) = delete;
    Source& operator=(const Source&) = delete;

    const std::filesystem::path& path() const { return path_; }
    /// A zero byte follows it, and none is inside it.
    std::string_view text() const { return text_; }
    /// The place after the last character that is not white space.
    std::string_view end() const;
    const RunControl& control() const { return control_; }

    /// 0 if `place` is not in the text.
    std::int64_t lineOf(std::string_view place) const;
    [[noreturn]] void fail(std::string_view place, std::string cause) const;
    /// Runs `work`, and gives `place` to an Error that has none.
    template <class Work>
    auto at(std::string_view place, const Work& work) const {
        try {
            return work();
        } catch (const Error& error) {
            if (!error.file().empty()) {
                throw;
            }
            fail(place, error.cause());
        }
    }

    /// Refuses `what` if it needs more entries in memory than the limit allows, or far more than
    /// the text could spell out: a sparse format lets a few bytes ask for gigabytes.
    void checkEntries(std::string_view place, std::int64_t entries, std::string_view what) const;
    /// The most that checkEntries() allows.
    std::int64_t mostEntries() const;

    /// Only the first few are kept.
    void warn(std::string_view place, const std::string& cause);
    /// Each is "file:line: cause".
    const std::vector<std::string>& warnings() const { return warnings_; }

    /// Readers call it as they advance. Now and then it reports progress, or throws ReadingStopped.
    void reached(std::string_view place) {
        const std::size_t offset = place.data() - text_.data();
        if (offset - polled_ > pollBytes) {
            poll(offset);
        }
    }

private:
    static constexpr std::size_t pollBytes = 1 << 18;
    void poll(std::size_t offset);

    std::filesystem::path path_;
    RunControl control_;
    std::string text_;
    std::vector<std::string> warnings_;
    std::size_t polled_ = 0;
};

/// The lines between two that hold only white space.
struct Block {
    std::int64_t line = 0;
    std::vector<std::string_view> lines;

    std::string_view text() const { return {lines.front().begin(), lines.back().end()}; }
};

/// Steps through lines, without their ends.
class Lines {
public:
    explicit Lines(Source& source) : source_(source), rest_(source.text()) {}

    bool next(std::string_view& line);
    bool next(Block& block);
    /// Of the line given last, from 1.
    std::int64_t number() const { return number_; }

private:
    Source& source_;
    std::string_view rest_;
    std::int64_t number_ = 0;
};

} // namespace tightrope
