#include <tightrope/io/text/bytes.h>

#include <tightrope/core/limits.h>
#include <tightrope/core/unicode.h>

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>

#include <poll.h>
#include <unistd.h>

namespace tightrope {
namespace {

constexpr std::size_t bytesPerStep = std::size_t{4} << 20;

bool isGzip(std::string_view bytes) {
    return bytes.starts_with("\x1f\x8b");
}

Error tooManyBytes(const std::string& file) {
    return {file, 0,
            fmt::format("the file is over the limit of {} GiB after decompression",
                        limits::decompressedBytes >> 30)};
}

/// Reads one gzip member after another, as gunzip does.
class Inflater {
public:
    explicit Inflater(std::string_view input) : input_(input) {
        constexpr int gzipOnly = 16;
        if (inflateInit2(&stream_, MAX_WBITS + gzipOnly) != Z_OK) {
            throw std::bad_alloc();
        }
    }
    Inflater(const Inflater&) = delete;
    Inflater& operator=(const Inflater&) = delete;
    ~Inflater() { inflateEnd(&stream_); }

    bool finished() const { return status_ != Z_OK; }
    bool damaged() const { return status_ != Z_OK && status_ != Z_STREAM_END; }
    double share() const { return static_cast<double>(used_) / static_cast<double>(input_.size()); }

    std::size_t read(char* output, std::size_t size) {
        stream_.next_out = reinterpret_cast<Bytef*>(output);
        stream_.avail_out = static_cast<uInt>(size);
        while (stream_.avail_out > 0 && !finished()) {
            const auto offered = static_cast<uInt>(std::min(input_.size() - used_, bytesPerStep));
            stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(input_.data() + used_));
            stream_.avail_in = offered;
            status_ = inflate(&stream_, Z_NO_FLUSH);
            used_ += offered - stream_.avail_in;
            if (status_ == Z_STREAM_END && isGzip(input_.substr(used_))) {
                status_ = inflateReset(&stream_);
            }
        }
        return size - stream_.avail_out;
    }

private:
    std::string_view input_;
    std::size_t used_ = 0;
    z_stream stream_{};
    int status_ = Z_OK;
};

constexpr std::size_t trustedBytes = std::size_t{64} << 20;

/// Finds the size without keeping the output, so that a bomb is refused in constant memory.
std::size_t measureGzip(const std::string& file, std::string_view bytes,
                        const RunControl& control) {
    Inflater inflater(bytes);
    std::string scratch(bytesPerStep, '\0');
    std::size_t size = 0;
    while (!inflater.finished()) {
        if (control.shouldStop()) {
            throw ReadingStopped(file);
        }
        size += inflater.read(scratch.data(), scratch.size());
        // Counting all the way to the limit takes many seconds, so a file that keeps up a ratio
        // no real data reaches is judged by where that ratio leads.
        constexpr double bombRatio = 100;
        const double projected = static_cast<double>(size) / inflater.share();
        const bool bomb = size > 2 * trustedBytes && projected > limits::decompressedBytes &&
                          projected > bombRatio * static_cast<double>(bytes.size());
        if (bomb || size > limits::decompressedBytes) {
            throw tooManyBytes(file);
        }
    }
    return size;
}

/// The last four bytes give the last member's size: usually right, and never trusted.
std::size_t statedGzipSize(std::string_view bytes) {
    std::size_t size = 0;
    for (std::size_t back = 1; back <= std::min<std::size_t>(4, bytes.size()); ++back) {
        size = size << 8 | static_cast<unsigned char>(bytes[bytes.size() - back]);
    }
    constexpr std::size_t bestRatio = 1032;
    return std::min({size, bytes.size() * bestRatio, trustedBytes});
}

std::string gunzip(const std::string& file, std::string_view bytes, const RunControl& control) {
    Inflater inflater(bytes);
    std::string output(statedGzipSize(bytes) + 1, '\0');
    std::size_t size = 0;
    while (!inflater.finished()) {
        if (control.shouldStop()) {
            throw ReadingStopped(file);
        }
        if (size == output.size()) {
            // No text holds a run of zeros, so a bomb of them is not worth unpacking.
            if (size >= trustedBytes && output.ends_with(std::string(64, '\0'))) {
                throw Error(file, 0, "this is not a text file: it unpacks to a long run of zeros");
            }
            output.resize(size < trustedBytes ? 2 * size : measureGzip(file, bytes, control) + 1);
        }
        size += inflater.read(output.data() + size, std::min(output.size() - size, bytesPerStep));
    }
    if (inflater.damaged()) {
        throw Error(file, 0, "the gzip data is damaged or cut short");
    }
    output.resize(size);
    return output;
}

void refuseOtherArchives(const std::string& file, std::string_view bytes) {
    using namespace std::string_view_literals;
    constexpr std::array archives{
        std::pair{"\xfd\x37zXZ"sv, "compressed with xz; unpack it or use gzip"},
        std::pair{"BZh"sv, "compressed with bzip2; unpack it or use gzip"},
        std::pair{"\x28\xb5\x2f\xfd"sv, "compressed with zstd; unpack it or use gzip"},
        std::pair{"PK\x03\x04"sv, "a zip archive or a workbook; unpack it, or save it as CSV"}};
    for (const auto& [magic, advice] : archives) {
        // Text may begin with the same letters.
        if (bytes.starts_with(magic) &&
            (bytes.find('\0') != std::string_view::npos || !isUtf8(bytes))) {
            throw Error(file, 0, fmt::format("the file is {}", advice));
        }
    }
}

} // namespace

std::string readBytes(const std::filesystem::path& path, const RunControl& control,
                      std::size_t most) {
    const auto unreadable = [&] {
        return Error(path.string(), 0,
                     "cannot read the file: " + std::generic_category().message(errno));
    };
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"),
                                                               std::fclose);
    if (!file) {
        throw unreadable();
    }
    std::error_code notRegular;
    const std::size_t stored = std::filesystem::file_size(path, notRegular);
    const std::size_t expected = std::min(notRegular ? bytesPerStep : stored + 1, most);
    std::string bytes;
    std::size_t size = 0;
    for (bool more = true; more && size < most;) {
        if (std::max(size, expected - 1) > limits::decompressedBytes) {
            throw tooManyBytes(path.string());
        }
        // A pipe may stay silent for ever, and waiting for it must not outlast Ctrl-C.
        pollfd input{::fileno(file.get()), POLLIN, 0};
        const bool ready = ::poll(&input, 1, 50) > 0;
        if ((size > 0 || !ready) && control.shouldStop()) {
            throw ReadingStopped(path.string());
        }
        if (!ready) {
            continue;
        }
        if (size == bytes.size()) {
            bytes.reserve(expected);
            bytes.resize(size + std::min((size < expected ? expected : most) - size, bytesPerStep));
        }
        const ssize_t count = ::read(input.fd, bytes.data() + size, bytes.size() - size);
        if (count < 0 && errno != EINTR) {
            throw unreadable();
        }
        more = count != 0;
        size += std::max<ssize_t>(count, 0);
    }
    bytes.resize(size);
    return bytes;
}

std::string decompressed(const std::string& file, std::string bytes, const RunControl& control) {
    // A server may gzip what is gzipped already; a file that unpacks to itself must still end.
    for (int layer = 0; layer < 2 && isGzip(bytes); ++layer) {
        try {
            bytes = gunzip(file, bytes, control);
        } catch (const std::bad_alloc&) {
            throw Error(file, 0, "out of memory: the file is too large after decompression",
                        Error::Kind::Failure);
        }
    }
    refuseOtherArchives(file, bytes);
    return bytes;
}

std::string decompressedStart(std::string bytes, std::size_t most) {
    for (int layer = 0; layer < 2 && isGzip(bytes); ++layer) {
        std::string output(most, '\0');
        output.resize(Inflater(bytes).read(output.data(), most));
        bytes = std::move(output);
    }
    return bytes;
}

} // namespace tightrope
