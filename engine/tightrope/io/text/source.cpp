#include <tightrope/io/text/source.h>

#include <tightrope/core/limits.h>
#include <tightrope/core/words.h>
#include <tightrope/io/text/compression.h>
#include <tightrope/io/text/encoding.h>

#include <fmt/format.h>

#include <algorithm>
#include <functional>

namespace tightrope {
namespace {

constexpr std::int64_t entriesForAnyFile = 10'000'000;
constexpr std::int64_t entriesPerByte = 100;

} // namespace

Source::Source(const std::filesystem::path& path, const RunControl& control,
               const std::string& encoding)
    : Source(path, readBytes(path, control), control, encoding) {}

Source::Source(std::filesystem::path path, std::string bytes, RunControl control,
               const std::string& encoding)
    : path_(std::move(path)), control_(std::move(control)) {
    bytes = decompressed(path_.string(), std::move(bytes), control_);
    if (bytes.starts_with("SQLite format 3")) {
        fail({}, "this is a project or another database, not a text file");
    }
    if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xd0\xcf\x11\xe0")) {
        fail({}, "the file is a zip archive or a workbook; unpack it, or save it as CSV");
    }
    text_ = decodedText(path_.string(), std::move(bytes), encoding, control_);
    if (trimmed(text_).empty()) {
        fail({}, "the file is empty");
    }
}

std::string_view Source::end() const {
    const std::string_view content = trimmed(text_);
    return content.substr(content.size());
}

std::int64_t Source::lineOf(std::string_view place) const {
    const std::less<> before;
    if (before(place.data(), text_.data()) || before(text_.data() + text_.size(), place.data())) {
        return 0;
    }
    return 1 + std::ranges::count(text().substr(0, place.data() - text_.data()), '\n');
}

void Source::fail(std::string_view place, std::string cause) const {
    throw Error(path_.string(), lineOf(place), std::move(cause));
}

std::int64_t Source::mostEntries() const {
    return std::min(entriesForAnyFile + entriesPerByte * std::ssize(text_), limits::tableEntries);
}

void Source::checkEntries(std::string_view place, std::int64_t entries,
                          std::string_view what) const {
    if (entries > limits::tableEntries) {
        fail(place, fmt::format("{} would pass the limit of {} table entries", what,
                                limits::tableEntries));
    }
    if (entries > mostEntries()) {
        fail(place, fmt::format("{} would need {} entries in memory, where nothing is sparse; the "
                                "limit is {}, and {} more for each byte of the file",
                                what, entries, entriesForAnyFile, entriesPerByte));
    }
}

void Source::warn(std::string_view place, const std::string& cause) {
    constexpr std::size_t most = 20;
    if (warnings_.size() < most) {
        warnings_.emplace_back(Error(path_.string(), lineOf(place), cause).what());
    } else if (warnings_.size() == most) {
        warnings_.emplace_back(Error(path_.string(), 0, "further warnings are left out").what());
    }
}

void Source::poll(std::size_t offset) {
    polled_ = offset;
    if (control_.shouldStop()) {
        throw ReadingStopped(path_.string());
    }
    control_.report({"reading", static_cast<double>(polled_) / static_cast<double>(text_.size())});
}

bool Lines::next(std::string_view& line) {
    if (rest_.empty()) {
        return false;
    }
    source_.reached(rest_);
    line = takeUntil(rest_, '\n');
    ++number_;
    return true;
}

bool Lines::next(Block& block) {
    block.lines.clear();
    for (std::string_view line; next(line);) {
        if (!trimmed(line).empty()) {
            block.line = block.lines.empty() ? number_ : block.line;
            block.lines.push_back(line);
        } else if (!block.lines.empty()) {
            break;
        }
    }
    return !block.lines.empty();
}

} // namespace tightrope
