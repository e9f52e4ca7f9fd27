#include <tightrope/experiment/project/file_hold.h>

#include <cerrno>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace tightrope {

bool FileHold::acquire(const std::filesystem::path& path) {
    struct stat held{};
    struct stat named{};
    if (active() && ::fstat(descriptor_, &held) == 0 && ::stat(path.c_str(), &named) == 0 &&
        held.st_dev == named.st_dev && held.st_ino == named.st_ino) {
        return true;
    }
    release();
    // A file that is missing or read-only cannot be held, and a save will say what is wrong.
    descriptor_ = ::open(path.c_str(), O_RDWR | O_CLOEXEC | O_NONBLOCK);
    struct flock lock{};
    lock.l_type = F_WRLCK;
    lock.l_start = off_t{1} << 40; // Far from the bytes that SQLite locks.
    lock.l_len = 1;
    if (active() && ::fcntl(descriptor_, F_OFD_SETLK, &lock) != 0 &&
        (errno == EAGAIN || errno == EACCES)) {
        release();
        return false;
    }
    return true;
}

void FileHold::release() {
    if (active()) {
        ::close(descriptor_);
        descriptor_ = -1;
    }
}

} // namespace tightrope
