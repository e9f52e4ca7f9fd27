#include <tightrope/io/text/compression.h>

#include <tightrope/core/limits.h>
#include <tightrope/core/words.h>
#include <tightrope/io/text/coders.h>

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace tightrope {
namespace {

/// Past this size, text may be at most so many times as long as the bytes that it came from.
constexpr std::int64_t freelyUnpackedBytes = std::int64_t{128} << 20;
constexpr double greatestExpansion = 500;
constexpr int blockBytes = 1 << 16;

struct Compression {
    std::string_view extension;
    std::string_view title;
    Coder (*coder)(Coding);
};

constexpr std::array<Compression, 4> compressions{{{".gz", "gzip", gzipCoder},
                                                   {".xz", "xz", xzCoder},
                                                   {".bz2", "bzip2", bzip2Coder},
                                                   {".zst", "zstd", zstdCoder}}};

const Compression* compressionNamed(const std::filesystem::path& path) {
    const std::string extension = asciiLowerCase(path.extension().native());
    const auto* found = std::ranges::find(compressions, extension, &Compression::extension);
    return found == compressions.end() ? nullptr : found;
}

const Compression* compressionOf(std::string_view bytes) {
    const bool bzip2 = bytes.starts_with("BZh") && bytes.size() >= 10 &&
                       (bytes.substr(4, 6) == "1AY&SY" || bytes.substr(4, 4) == "\x17rE8");
    const bool skippableFrame =
        bytes.size() >= 8 && (bytes[0] & 0xf0) == 0x50 && bytes.substr(1, 3) == "*M\x18";
    const std::array found{bytes.starts_with("\x1f\x8b\x08"), bytes.starts_with("\xfd\x37zXZ"),
                           bzip2, bytes.starts_with("\x28\xb5\x2f\xfd") || skippableFrame};
    const auto* first = std::ranges::find(found, true);
    return first == found.end() ? nullptr : &compressions[first - found.begin()];
}

/// Codes a little more of `input` onto the end of `output`; xz packs about a megabyte a second.
CoderState advance(const Coder& coder, std::string_view& input, std::string& output) {
    std::array<char, blockBytes> block; // NOLINT(*-member-init): the coder fills it.
    std::span<char> room = block;
    std::string_view unread = input.substr(0, block.size());
    const std::size_t offered = unread.size();
    const CoderState state = coder(unread, room, offered == input.size());
    input.remove_prefix(offered - unread.size());
    output.append(block.data(), block.size() - room.size());
    const bool starved = offered == 0 && room.size() == block.size();
    return state == CoderState::Going && starved ? CoderState::Failed : state;
}

/// Undoes one layer, of one stream or of several that are joined.
struct Unpacker {
    const Compression& compression;
    std::string_view rest;
    Coder coder = compression.coder(Coding::Unpack);
    CoderState state = CoderState::Going;
    std::string output;

    void step() {
        state = advance(coder, rest, output);
        if (state != CoderState::Ended) {
            return;
        }
        // Tapes and some archivers pad with zeros.
        rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of('\0')));
        if (compressionOf(rest) == &compression) {
            coder = compression.coder(Coding::Unpack);
            state = CoderState::Going;
        }
    }
};

/// A server may compress what is compressed already; a file that unpacks to itself must end.
constexpr int mostLayers = 2;

/// `stored` is the size of the file itself, of which `bytes` may be an inner layer.
std::string unpacked(const std::string& file, std::string_view bytes, std::size_t stored,
                     const Compression& compression, const RunControl& control) {
    const double storedPerByte = static_cast<double>(stored) / static_cast<double>(bytes.size());
    Unpacker unpacker{compression, bytes};
    while (unpacker.state == CoderState::Going) {
        const std::size_t read = bytes.size() - unpacker.rest.size();
        if (read + unpacker.output.size() >= bytesPerStep && control.shouldStop()) {
            throw ReadingStopped(file);
        }
        unpacker.step();
        const std::int64_t size = std::ssize(unpacker.output);
        if (size > limits::decompressedBytes) {
            throw Error(file, 0,
                        fmt::format("the file is over the limit of {} GiB after decompression",
                                    limits::decompressedBytes >> 30));
        }
        const double used = storedPerByte * static_cast<double>(read);
        // The block that passes that size would first double the text's memory.
        if (size + blockBytes > freelyUnpackedBytes &&
            static_cast<double>(size) > greatestExpansion * used) {
            throw Error(
                file, 0,
                fmt::format("the file unpacks to over {} MiB and to over {} times its size, "
                            "which is the limit; if it is real data, unpack it first",
                            freelyUnpackedBytes >> 20, greatestExpansion));
        }
    }
    if (unpacker.state == CoderState::Failed) {
        throw Error(file, 0, fmt::format("the {} data is damaged or cut short", compression.title));
    }
    if (!unpacker.rest.empty()) {
        throw Error(file, 0,
                    fmt::format("the {} data is followed by {} of something else; unpack the "
                                "file, and add them to its text if they belong there",
                                compression.title, counted(std::ssize(unpacker.rest), "byte")));
    }
    return std::move(unpacker.output);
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
    for (int layer = 0; layer < mostLayers && compressionOf(bytes) != nullptr; ++layer) {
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
    for (int layer = 0; layer < mostLayers && compressionOf(bytes) != nullptr; ++layer) {
        Unpacker unpacker{*compressionOf(bytes), bytes};
        while (unpacker.state == CoderState::Going && unpacker.output.size() < most) {
            unpacker.step();
        }
        start = std::move(unpacker.output);
        bytes = start;
    }
    return std::string(bytes.substr(0, most));
}

std::string compressed(const std::filesystem::path& name, std::string_view content,
                       const RunControl& control) {
    const Coder coder = compressionNamed(name)->coder(Coding::Pack);
    std::string output;
    CoderState state = CoderState::Going;
    while (state == CoderState::Going) {
        stopWritingIfAsked(control);
        state = advance(coder, content, output);
    }
    if (state == CoderState::Failed) {
        throw Error(name.string(), 0, "cannot compress the file: out of memory",
                    Error::Kind::Failure);
    }
    return output;
}

} // namespace tightrope
