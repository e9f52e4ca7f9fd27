#include <tightrope/io/any_file.h>

#include <tightrope/io/data/reading.h>
#include <tightrope/io/models/reading.h>

namespace tightrope {

std::variant<LoadedModel, LoadedData> readModelOrData(const std::filesystem::path& path,
                                                      const DataOptions& options,
                                                      const RunControl& control) {
    Source source(path, control);
    const Format& format = formatToRead(source, FileKind::Unknown);
    if (format.kind == FileKind::Dataset) {
        return readRequested(source, {.options = options});
    }
    warnOfIdleChoices(source, format, options);
    return readModelFrom(source);
}

} // namespace tightrope
