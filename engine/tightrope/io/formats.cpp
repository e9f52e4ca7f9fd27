#include <tightrope/io/formats.h>

#include <tightrope/core/catalogue.h>
#include <tightrope/core/words.h>
#include <tightrope/io/data/reading.h>
#include <tightrope/io/text/compression.h>
#include <tightrope/io/text/encoding.h>
#include <tightrope/io/text/source.h>

#include <fmt/format.h>

#include <algorithm>

namespace tightrope {

std::span<const Format> formats() {
    // Where content must decide, the first that recognises it wins.
    // clang-format off
    static const std::vector<Format> all{
        TIGHTROPE_ENTRY(Format, uaiFormat),
        TIGHTROPE_ENTRY(Format, logUaiFormat),
        TIGHTROPE_ENTRY(Format, cfnFormat),
        TIGHTROPE_ENTRY(Format, wcspFormat),
        TIGHTROPE_ENTRY(Format, wcnfFormat),
        TIGHTROPE_ENTRY(Format, cnfFormat),
        TIGHTROPE_ENTRY(Format, qpboFormat),
        TIGHTROPE_ENTRY(Format, quboFormat),
        TIGHTROPE_ENTRY(Format, xmlBifFormat),
        TIGHTROPE_ENTRY(Format, bifFormat),
        TIGHTROPE_ENTRY(Format, huginFormat),
        TIGHTROPE_ENTRY(Format, libDaiFormat),
        TIGHTROPE_ENTRY(Format, cplexLpFormat),
        TIGHTROPE_ENTRY(Format, arffFormat),
        TIGHTROPE_ENTRY(Format, jsonLinesFormat),
        TIGHTROPE_ENTRY(Format, conlluFormat),
        TIGHTROPE_ENTRY(Format, conlluPlusFormat),
        TIGHTROPE_ENTRY(Format, libsvmFormat),
        TIGHTROPE_ENTRY(Format, crfsuiteFormat),
        TIGHTROPE_ENTRY(Format, conllFormat),
        TIGHTROPE_ENTRY(Format, csvFormat),
        TIGHTROPE_ENTRY(Format, tsvFormat),
    };
    // clang-format on
    return all;
}

const Format* findFormat(std::string_view name) {
    const auto found = std::ranges::find(formats(), name, &Format::name);
    return found == formats().end() ? nullptr : &*found;
}

namespace {

/// Editors add ".txt" to names, so it says nothing.
std::string tellingExtension(const std::filesystem::path& path) {
    const std::filesystem::path name = withoutCompression(path);
    const std::string extension = asciiLowerCase(name.extension().native());
    return extension == ".txt" ? asciiLowerCase(name.stem().extension().native()) : extension;
}

const Format* formatOfFile(const std::filesystem::path& path, std::string_view text,
                           std::string_view likely = {}) {
    text = telltaleStart(text);
    const Format* named = formatByExtension(path);
    // Treebanks are often named .conll.
    if (named != nullptr && named->name == "conll" && findFormat("conllu")->recognises(text)) {
        return findFormat("conllu");
    }
    if (named != nullptr && named->name == "bif" && trimmed(text).starts_with('<')) {
        return findFormat("xmlbif");
    }
    if (named != nullptr || findFormat(likely) != nullptr) {
        return named != nullptr ? named : findFormat(likely);
    }
    for (const Format& format : formats()) {
        if (format.recognises != nullptr && format.recognises(text)) {
            return &format;
        }
    }
    return nullptr;
}

std::string_view nounOf(FileKind kind) {
    return kind == FileKind::Model ? "model" : kind == FileKind::Dataset ? "dataset" : "file";
}

std::string extensionsThat(bool (Format::*able)() const, FileKind kind) {
    std::vector<std::string_view> extensions;
    for (const Format& format : formats()) {
        if ((format.kind == kind || kind == FileKind::Unknown) && (format.*able)()) {
            extensions.push_back(format.extensions.front());
        }
    }
    return fmt::format("{}", fmt::join(extensions, ", "));
}

} // namespace

const Format* formatByExtension(const std::filesystem::path& path) {
    const std::string extension = tellingExtension(path);
    for (const Format& format : formats()) {
        if (std::ranges::count(format.extensions, extension) > 0) {
            return &format;
        }
    }
    return nullptr;
}

bool isTable(std::string_view format) {
    const Format* found = findFormat(format);
    return found != nullptr && found->table;
}

FileKind kindOfFile(const std::filesystem::path& path) {
    const std::string extension = tellingExtension(path);
    // A pipe can be read only once, and closing a project would drop the locks of a save under way.
    std::error_code absent;
    const bool untouched = extension == projectExtension || is_other(status(path, absent));
    const std::string start = untouched ? "" : readBytes(path, {}, telltaleBytes);
    if (extension == projectExtension || start.starts_with("SQLite format 3")) {
        return FileKind::Project;
    }
    if (extension == ".evid") {
        return FileKind::Evidence;
    }
    const Format* format = formatOfFile(
        path, decodedLeniently(path.string(), decompressedStart(start, telltaleBytes), {}));
    return format != nullptr ? format->kind : FileKind::Unknown;
}

std::filesystem::path withoutCompression(const std::filesystem::path& path) {
    return hasCompressedName(path) ? std::filesystem::path(path).replace_extension() : path;
}

std::string plainName(const std::filesystem::path& path) {
    return withoutCompression(path).stem().string();
}

std::string extensionsToRead(FileKind kind) {
    return extensionsThat(&Format::reads, kind);
}

const Format& formatToRead(const Source& source, FileKind kind, std::string_view likely) {
    const Format* format = formatOfFile(source.path(), source.text(), likely);
    if (format == nullptr) {
        source.fail({}, fmt::format("neither its name nor its content shows the format; a {} "
                                    "should end in one of {}",
                                    nounOf(kind), extensionsToRead(kind)));
    }
    if (format->kind != kind && kind != FileKind::Unknown) {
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
