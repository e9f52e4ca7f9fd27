#include <tightrope/io/text/output_file.h>

#include <tightrope/core/error.h>
#include <tightrope/core/terminal_text.h>
#include <tightrope/io/text/compression.h>
#include <tightrope/io/text/digest.h>
#include <tightrope/io/text/project_mark.h>

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace tightrope {
namespace {

Error writeFailure(const std::filesystem::path& path, int code) {
    const bool badPath = code == ENOENT || code == EISDIR || code == ENOTDIR;
    const std::string cause = code == ENOENT   ? "its folder does not exist"
                              : code == ENOSPC ? "the disk is full"
                                               : std::generic_category().message(code);
    return {path.string(), 0, "cannot write the file: " + cause,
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

/// The names follow from the target's, so finding leftovers takes no search of the folder.
std::filesystem::path pendingName(const std::filesystem::path& target, int writer) {
    return target.parent_path() / fmt::format(".tightrope-{:.12}-{}.tmp",
                                              digestOfBytes(target.filename().native()), writer);
}

/// A pipe or a device is written to, never replaced; nor is a file that output is redirected to.
bool writeToStream(const std::filesystem::path& path, std::string_view content) {
    const bool standard = path == "/dev/stdout";
    if (std::error_code missing; !standard && !is_other(status(path, missing))) {
        return false;
    }
    const int descriptor =
        standard ? ::dup(STDOUT_FILENO) : ::open(path.c_str(), O_WRONLY | O_CLOEXEC);
    const int code = descriptor < 0              ? errno
                     : ::isatty(descriptor) != 0 ? writeAll(descriptor, printable(content, "\n\t"))
                                                 : writeAll(descriptor, content);
    ::close(descriptor);
    if (code != 0) {
        throw writeFailure(path, code);
    }
    return true;
}

} // namespace

void writeFile(const std::filesystem::path& path, std::string_view content,
               const RunControl& control) {
    if (writeToStream(path, content)) {
        return;
    }
    refuseToReplaceProject(path);
    PendingFile file(path);
    std::string packed;
    if (hasCompressedName(path)) {
        content = packed = compressed(path, content, control);
    }
    for (std::size_t done = 0; done < content.size(); done += bytesPerStep) {
        stopWritingIfAsked(control);
        file.write(content.substr(done, bytesPerStep));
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
    clearAbandoned(target_);
    // Another writer may clear the new file in the moment before it is held.
    for (int writer = 0; !file_.isOf(path_); ++writer) {
        path_ = pendingName(target_, writer);
        const int descriptor = ::open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor < 0 && errno != EEXIST) {
            throw writeFailure(target_, errno);
        }
        file_.adopt(descriptor);
    }
    if (replaces) {
        ::fchmod(file_.descriptor(), old.st_mode & 0777);
    }
}

PendingFile::~PendingFile() {
    if (file_.isOf(path_)) {
        ::unlink(path_.c_str());
    }
}

void PendingFile::clearAbandoned(const std::filesystem::path& target) {
    std::error_code absent;
    for (int writer = 0; is_regular_file(symlink_status(pendingName(target, writer), absent));
         ++writer) {
        const std::filesystem::path path = pendingName(target, writer);
        if (FileHold hold; hold.acquire(path) && hold.isOf(path)) {
            ::unlink(path.c_str());
        }
    }
}

void PendingFile::write(std::string_view bytes) {
    if (const int code = writeAll(file_.descriptor(), bytes)) {
        throw writeFailure(target_, code);
    }
}

void PendingFile::replaceTarget() {
    // Where a file system has no locks, another writer may have cleared ours and taken its name.
    if (!file_.isOf(path_)) {
        throw writeFailure(target_, EBUSY);
    }
    if (::fsync(file_.descriptor()) != 0 || ::rename(path_.c_str(), target_.c_str()) != 0) {
        throw writeFailure(target_, errno);
    }
    file_.release();
}

} // namespace tightrope
