#include <tightrope/io/text/output_file.h>

#include <tightrope/core/error.h>

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <atomic>
#include <cerrno>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace tightrope {
namespace {

Error writeFailure(const std::filesystem::path& path, int code) {
    const bool badPath = code == ENOENT || code == EISDIR || code == ENOTDIR;
    return {path.string(), 0,
            "cannot write the file: " + (code == ENOENT ? "its folder does not exist"
                                                        : std::generic_category().message(code)),
            badPath ? Error::Kind::BadInput : Error::Kind::Failure};
}

/// Returns 0, or the error's code.
int writeAll(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) {
            return errno;
        }
        bytes.remove_prefix(std::max<ssize_t>(written, 0));
    }
    return 0;
}

/// One gzip member; zlib counts its input in 32 bits, so large texts take several.
std::string gzipMember(std::string_view text) {
    z_stream stream{};
    constexpr int gzipWrapper = 16;
    constexpr int memoryLevel = 8;
    std::string packed(compressBound(text.size()) + 32, '\0');
    if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + gzipWrapper,
                     memoryLevel, Z_DEFAULT_STRATEGY) != Z_OK) {
        throw std::bad_alloc();
    }
    stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(text.data()));
    stream.avail_in = static_cast<uInt>(text.size());
    stream.next_out = reinterpret_cast<Bytef*>(packed.data());
    stream.avail_out = static_cast<uInt>(packed.size());
    deflate(&stream, Z_FINISH);
    packed.resize(stream.total_out);
    deflateEnd(&stream);
    return packed;
}

} // namespace

void writeFile(const std::filesystem::path& path, std::string_view content) {
    std::error_code missing;
    if (std::filesystem::is_other(std::filesystem::status(path, missing))) {
        // A pipe or a device is written to, never replaced.
        const int descriptor = ::open(path.c_str(), O_WRONLY | O_CLOEXEC);
        const int code = descriptor < 0 ? errno : writeAll(descriptor, content);
        ::close(descriptor);
        if (code != 0) {
            throw writeFailure(path, code);
        }
        return;
    }
    PendingFile file(path);
    if (path.extension() == ".gz") {
        do {
            const std::string_view part = content.substr(0, std::size_t{1} << 28);
            file.write(gzipMember(part));
            content.remove_prefix(part.size());
        } while (!content.empty());
    } else {
        file.write(content);
    }
    file.replaceTarget();
}

PendingFile::PendingFile(const std::filesystem::path& target) : target_(target) {
    std::error_code problem;
    if (std::filesystem::is_symlink(target, problem)) {
        if (auto linked = std::filesystem::canonical(target, problem); !problem) {
            target_ = std::move(linked);
        }
    }
    struct stat old{};
    const bool replaces = ::stat(target_.c_str(), &old) == 0;
    if (replaces && !S_ISREG(old.st_mode)) {
        throw writeFailure(target_, S_ISDIR(old.st_mode) ? EISDIR : EINVAL);
    }
    if (replaces && ::access(target_.c_str(), W_OK) != 0) {
        throw writeFailure(target_, errno);
    }
    static std::atomic<int> serial = 0;
    do {
        path_ = target_.parent_path() / fmt::format(".tightrope-{}-{}.tmp", ::getpid(), serial++);
        descriptor_ = ::open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    } while (descriptor_ < 0 && errno == EEXIST);
    if (descriptor_ < 0) {
        throw writeFailure(target_, errno);
    }
    if (replaces) {
        ::fchmod(descriptor_, old.st_mode & 0777);
    }
}

PendingFile::~PendingFile() {
    ::close(descriptor_);
    if (!path_.empty()) {
        ::unlink(path_.c_str());
    }
}

void PendingFile::write(std::string_view bytes) {
    if (const int code = writeAll(descriptor_, bytes)) {
        throw writeFailure(target_, code);
    }
}

void PendingFile::replaceTarget() {
    if (::fsync(descriptor_) != 0 || ::rename(path_.c_str(), target_.c_str()) != 0) {
        throw writeFailure(target_, errno);
    }
    path_.clear();
}

} // namespace tightrope
