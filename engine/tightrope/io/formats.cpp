#include <tightrope/io/formats.h>

#include <tightrope/io/text/encoding.h>
#include <tightrope/io/text/source.h>
#include <tightrope/io/text/words.h>

#include <fmt/format.h>

#include <algorithm>

namespace tightrope {

/// Declares and calls the function that a format's own file defines.
#define TIGHTROPE_FORMAT(function)                                                                 \
    [] {                                                                                           \
        extern Format function();                                                                  \
        return function();                                                                         \
    }()

std::span<const Format> formats() {
    // Where content must decide, the first that recognises it wins.
    static const std::vector<Format> all{
        TIGHTROPE_FORMAT(uaiFormat),    TIGHTROPE_FORMAT(logUaiFormat),
        TIGHTROPE_FORMAT(cfnFormat),    TIGHTROPE_FORMAT(bifFormat),
        TIGHTROPE_FORMAT(libDaiFormat), TIGHTROPE_FORMAT(cplexLpFormat),
    };
    return all;
}

namespace {

constexpr std::size_t telltaleBytes = 1 << 16;

std::filesystem::path withoutGz(const std::filesystem::path& path) {
    return equalsIgnoringCase(path.extension().native(), ".gz") ? path.stem() : path.filename();
}

/// Editors add ".txt" to names, so it says nothing.
std::string tellingExtension(const std::filesystem::path& path) {
    const std::filesystem::path name = withoutGz(path);
    const std::string extension = lowerCase(name.extension().native());
    return extension == ".txt" ? lowerCase(name.stem().extension().native()) : extension;
}

const Format* formatByExtension(const std::filesystem::path& path) {
    const std::string extension = tellingExtension(path);
    for (const Format& format : formats()) {
        if (std::ranges::count(format.extensions, extension) > 0) {
            return &format;
        }
    }
    return nullptr;
}

const Format* formatOfFile(const std::filesystem::path& path, std::string_view text) {
    if (const Format* format = formatByExtension(path)) {
        return format;
    }
    for (const Format& format : formats()) {
        if (format.recognises != nullptr && format.recognises(text.substr(0, telltaleBytes))) {
            return &format;
        }
    }
    return nullptr;
}

std::string_view nounOf(FileKind kind) {
    return kind == FileKind::Model ? "model" : "dataset";
}

std::string extensionsThat(bool (Format::*able)() const, FileKind kind) {
    std::vector<std::string_view> extensions;
    for (const Format& format : formats()) {
        if (format.kind == kind && (format.*able)()) {
            extensions.push_back(format.extensions.front());
        }
    }
    return fmt::format("{}", fmt::join(extensions, ", "));
}

} // namespace

FileKind kindOfFile(const std::filesystem::path& path) {
    const std::string start = readBytes(path, {}, telltaleBytes);
    const std::string extension = tellingExtension(path);
    if (start.starts_with("SQLite format 3") || extension == projectExtension) {
        return FileKind::Project;
    }
    if (extension == ".evid") {
        return FileKind::Evidence;
    }
    const Format* format = formatOfFile(path, toPlainUtf8(decompressedStart(start, telltaleBytes)));
    return format != nullptr ? format->kind : FileKind::Unknown;
}

std::string plainName(const std::filesystem::path& path) {
    return withoutGz(path).stem().string();
}

const Format& formatToRead(const Source& source, FileKind kind) {
    const Format* format = formatOfFile(source.path(), source.text());
    if (format == nullptr) {
        source.fail({}, fmt::format("neither its name nor its content shows the format; a {} "
                                    "should end in one of {}",
                                    nounOf(kind), extensionsThat(&Format::reads, kind)));
    }
    if (format->kind != kind) {
        source.fail({}, fmt::format("this is a {} ({}), and a {} is needed", nounOf(format->kind),
                                    format->title, nounOf(kind)));
    }
    if (!format->reads()) {
        source.fail({}, fmt::format("{} can be written, but not read", format->title));
    }
    return *format;
}

const Format& formatToWrite(const std::filesystem::path& path, FileKind kind) {
    const Format* format = formatByExtension(path);
    if (format == nullptr || format->kind != kind || !format->writes()) {
        throw Error(path.string(), 0,
                    fmt::format("a {} can be written only to a name that ends in one of {}",
                                nounOf(kind), extensionsThat(&Format::writes, kind)));
    }
    return *format;
}

} // namespace tightrope
