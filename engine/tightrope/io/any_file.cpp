#include <tightrope/io/any_file.h>

#include <tightrope/core/words.h>
#include <tightrope/io/data/reading.h>
#include <tightrope/io/models/reading.h>
#include <tightrope/io/text/compression.h>
#include <tightrope/io/text/encoding.h>

namespace tightrope {

std::variant<LoadedModel, LoadedData> readModelOrData(const std::filesystem::path& path,
                                                      const DataOptions& options,
                                                      const RunControl& control) {
    Source source(path, control, options.encoding);
    const Format& format = formatRequested(source, FileKind::Unknown, {.options = options});
    if (format.kind == FileKind::Dataset) {
        return readRequested(source, {.options = options});
    }
    warnOfIdleChoices(source, format, options);
    return readModelFrom(source);
}

std::string previewEncoding(const std::filesystem::path& path, const std::string& encoding,
                            const RunControl& control) {
    constexpr std::size_t shownBytes = 4096;
    constexpr int shownLines = 12;
    const std::string bytes = decompressed(path.string(), readBytes(path, control), control);
    std::string_view shown = bytes;
    for (std::string_view rest = bytes; !rest.empty();) {
        if (control.shouldStop()) {
            throw ReadingStopped(path.string());
        }
        if (const std::string_view from = rest; !isUtf8Text(takeUntil(rest, '\n'))) {
            // In a wide encoding, a byte that looks like a line end may be half a letter.
            shown = bytes.find('\0') == std::string::npos ? from : shown;
            break;
        }
    }
    const std::string text = decodedLeniently(path.string(), shown.substr(0, shownBytes), encoding);
    std::string_view rest = text;
    for (int line = 0; line < shownLines; ++line) {
        takeUntil(rest, '\n');
    }
    return text.substr(0, text.size() - rest.size());
}

} // namespace tightrope
