#include <tightrope/io/text/compression.h>

#include <tightrope/core/limits.h>
#include <tightrope/core/words.h>

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <memory>

namespace tightrope {
namespace {

/// Past this size, text may be at most so many times as long as the bytes that it came from.
constexpr std::int64_t freelyUnpackedBytes = std::int64_t{128} << 20;
constexpr double greatestExpansion = 500;

struct Compression {
    std::string_view extension;
    std::string_view title;
    int filter;
    int (*allow)(archive*);
};

constexpr std::array<Compression, 4> compressions{
    {{".gz", "gzip", ARCHIVE_FILTER_GZIP, archive_read_support_filter_gzip},
     {".xz", "xz", ARCHIVE_FILTER_XZ, archive_read_support_filter_xz},
     {".bz2", "bzip2", ARCHIVE_FILTER_BZIP2, archive_read_support_filter_bzip2},
     {".zst", "zstd", ARCHIVE_FILTER_ZSTD, archive_read_support_filter_zstd}}};

const Compression* compressionNamed(const std::filesystem::path& path) {
    const std::string extension = asciiLowerCase(path.extension().native());
    const auto* found = std::ranges::find(compressions, extension, &Compression::extension);
    return found == compressions.end() ? nullptr : found;
}

using Archive = std::unique_ptr<archive, int (*)(archive*)>;

/// One pass over compressed bytes.
class Unpacker {
public:
    /// Undoes one layer of `only`, or without it every layer that there is.
    explicit Unpacker(std::string_view input, const Compression* only = nullptr) : input_(input) {
        if (only != nullptr) {
            archive_read_append_filter(reader_.get(), only->filter);
        } else {
            std::ranges::for_each(compressions, [&](auto& any) { any.allow(reader_.get()); });
        }
        archive_read_support_format_raw(reader_.get());
        archive_entry* entry = nullptr;
        status_ = archive_read_open_memory(reader_.get(), input.data(), input.size());
        status_ = finished() ? status_ : archive_read_next_header(reader_.get(), &entry);
    }

    bool finished() const { return status_ != ARCHIVE_OK; }
    /// Data that holds no text at all counts too: libarchive does not tell the two apart.
    bool damaged() const { return status_ < 0; }
    /// How much of the input has been used.
    std::size_t used() const { return archive_filter_bytes(reader_.get(), -1); }
    std::string_view rest() const { return input_.substr(used()); }

    /// It lasts until the next call.
    std::string_view next() {
        const void* block = nullptr;
        std::size_t size = 0;
        la_int64_t offset = 0;
        status_ = archive_read_data_block(reader_.get(), &block, &size, &offset);
        return {static_cast<const char*>(block), finished() ? 0 : size};
    }

private:
    std::string_view input_;
    Archive reader_{archive_read_new(), archive_read_free};
    int status_ = ARCHIVE_OK;
};

constexpr std::string_view gzipMagic = "\x1f\x8b\x08";

/// libarchive would tell this too, but not of damaged data, and not one layer at a time.
const Compression* compressionOf(std::string_view bytes) {
    const bool bzip2 = bytes.starts_with("BZh") && bytes.size() >= 10 &&
                       (bytes.substr(4, 6) == "1AY&SY" || bytes.substr(4, 4) == "\x17rE8");
    const bool zstd = bytes.starts_with("\x28\xb5\x2f\xfd") || bytes.starts_with("P*M\x18");
    const std::array found{bytes.starts_with(gzipMagic), bytes.starts_with("\xfd\x37zXZ"), bzip2,
                           zstd};
    const auto* first = std::ranges::find(found, true);
    return first == found.end() ? nullptr : &compressions[first - found.begin()];
}

/// libarchive does not look at gzip's checksums. Each member ends in the CRC and the length of its
/// text, just before the next member or the end.
bool gzipChecksumsHold(const std::string& file, std::string_view packed, std::string_view text,
                       const RunControl& control) {
    const auto numberAt = [&](std::size_t place) {
        std::size_t number = 0;
        for (std::size_t byte = 4; byte-- > 0;) {
            number = number << 8 | static_cast<unsigned char>(packed[place + byte]);
        }
        return number;
    };
    const auto checksum = [&](std::string_view member) {
        uLong crc = 0;
        for (std::size_t done = 0; done < member.size(); done += bytesPerStep) {
            if (done > 0 && control.shouldStop()) {
                throw ReadingStopped(file);
            }
            const std::string_view part = member.substr(done, bytesPerStep);
            crc = crc32_z(crc, reinterpret_cast<const Bytef*>(part.data()), part.size());
        }
        return crc;
    };
    // The magic also turns up by chance, about once in 16 MB; such a place matches no checksum.
    std::size_t missesLeft = 100 + packed.size() / bytesPerStep;
    for (std::size_t end = 8; end < packed.size() && missesLeft > 0;) {
        end = std::min(packed.find(gzipMagic, end + 1), packed.size());
        // The length is stored modulo 2^32.
        for (auto size = numberAt(end - 4); size <= text.size(); size += std::size_t{1} << 32) {
            if (checksum(text.substr(0, size)) == numberAt(end - 8)) {
                text.remove_prefix(size);
                break;
            }
            missesLeft -= missesLeft > 0;
        }
    }
    return text.empty();
}

/// `stored` is the size of the file itself, of which `bytes` may be an inner layer.
std::string unpacked(const std::string& file, std::string_view bytes, std::size_t stored,
                     const Compression& compression, const RunControl& control) {
    const double storedPerByte = static_cast<double>(stored) / static_cast<double>(bytes.size());
    std::string output;
    Unpacker unpacker(bytes, &compression);
    while (!unpacker.finished()) {
        if (output.size() >= bytesPerStep && control.shouldStop()) {
            throw ReadingStopped(file);
        }
        const std::string_view block = unpacker.next();
        const std::int64_t size = std::ssize(output) + std::ssize(block);
        if (size > limits::decompressedBytes) {
            throw Error(file, 0,
                        fmt::format("the file is over the limit of {} GiB after decompression",
                                    limits::decompressedBytes >> 30));
        }
        const double used = storedPerByte * static_cast<double>(unpacker.used());
        if (size > freelyUnpackedBytes && static_cast<double>(size) > greatestExpansion * used) {
            throw Error(
                file, 0,
                fmt::format("the file unpacks to over {} MiB and to over {} times its size, "
                            "which is the limit; if it is real data, unpack it first",
                            freelyUnpackedBytes >> 20, greatestExpansion));
        }
        output += block;
    }
    if (unpacker.damaged() ||
        (compression.filter == ARCHIVE_FILTER_GZIP &&
         !gzipChecksumsHold(file, bytes.substr(0, unpacker.used()), output, control))) {
        throw Error(file, 0,
                    fmt::format("the {} data is {}damaged or cut short", compression.title,
                                output.empty() ? "empty, " : ""));
    }
    // Tapes and some archivers pad with zeros.
    if (unpacker.rest().find_first_not_of('\0') != std::string_view::npos) {
        throw Error(file, 0,
                    fmt::format("the {} data is followed by {} of something else; unpack the "
                                "file, and add them to its text if they belong there",
                                compression.title, counted(std::ssize(unpacker.rest()), "byte")));
    }
    return output;
}

la_ssize_t appendPacked(archive* /*writer*/, void* output, const void* bytes, std::size_t size) {
    try {
        static_cast<std::string*>(output)->append(static_cast<const char*>(bytes), size);
    } catch (const std::bad_alloc&) {
        return -1;
    }
    return static_cast<la_ssize_t>(size);
}

} // namespace

std::vector<std::string_view> compressionExtensions() {
    std::vector<std::string_view> extensions(compressions.size());
    std::ranges::transform(compressions, extensions.begin(), &Compression::extension);
    return extensions;
}

bool hasCompressedName(const std::filesystem::path& path) {
    return compressionNamed(path) != nullptr;
}

std::string decompressed(const std::string& file, std::string bytes, const RunControl& control) {
    const std::size_t stored = bytes.size();
    // A server may compress what is compressed already; a file that unpacks to itself must end.
    for (int layer = 0; layer < 2 && compressionOf(bytes) != nullptr; ++layer) {
        try {
            bytes = unpacked(file, bytes, stored, *compressionOf(bytes), control);
        } catch (const std::bad_alloc&) {
            throw Error(file, 0, "out of memory: the file is too large after decompression",
                        Error::Kind::Failure);
        }
    }
    return bytes;
}

std::string decompressedStart(std::string_view bytes, std::size_t most) {
    std::string start;
    for (Unpacker unpacker(bytes); !unpacker.finished() && start.size() < most;) {
        start += unpacker.next().substr(0, most - start.size());
    }
    return start;
}

std::string compressed(const std::filesystem::path& name, std::string_view content,
                       const RunControl& control) {
    std::string output;
    const Archive writer(archive_write_new(), archive_write_free);
    const auto check = [&](la_ssize_t status) {
        if (status < 0) {
            const char* cause = archive_error_string(writer.get());
            throw Error(name.string(), 0,
                        fmt::format("cannot compress the file: {}",
                                    cause != nullptr ? cause : "out of memory"),
                        Error::Kind::Failure);
        }
    };
    const int filter = compressionNamed(name)->filter;
    check(archive_write_add_filter(writer.get(), filter));
    if (filter == ARCHIVE_FILTER_GZIP) { // Without the time, equal texts give equal files.
        check(archive_write_set_filter_option(writer.get(), "gzip", "timestamp", nullptr));
    }
    check(archive_write_set_format_raw(writer.get()));
    check(archive_write_set_bytes_per_block(writer.get(), 0));
    check(archive_write_open(writer.get(), &output, nullptr, appendPacked, nullptr));
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                         archive_entry_free);
    archive_entry_set_filetype(entry.get(), AE_IFREG);
    check(archive_write_header(writer.get(), entry.get()));
    constexpr std::size_t step = bytesPerStep / 16; // xz packs about a megabyte a second.
    for (std::size_t done = 0; done < content.size(); done += step) {
        stopWritingIfAsked(control);
        const std::string_view part = content.substr(done, step);
        check(archive_write_data(writer.get(), part.data(), part.size()));
    }
    check(archive_write_close(writer.get()));
    return output;
}

} // namespace tightrope
