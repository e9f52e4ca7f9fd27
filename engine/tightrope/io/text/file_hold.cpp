#include <tightrope/io/text/file_hold.h>

#include <cerrno>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace tightrope {

bool FileHold::acquire(const std::filesystem::path& path) {
    // A file that is missing or read-only cannot be held, and a save will say what is wrong.
    return isOf(path) || adopt(::open(path.c_str(), O_RDWR | O_CLOEXEC | O_NONBLOCK));
}

bool FileHold::adopt(int descriptor) {
    release();
    descriptor_ = descriptor;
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

bool FileHold::isOf(const std::filesystem::path& path) const {
    struct stat held{};
    struct stat named{};
    return active() && ::fstat(descriptor_, &held) == 0 && ::stat(path.c_str(), &named) == 0 &&
           held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

} // namespace tightrope
