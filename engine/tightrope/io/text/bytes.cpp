#include <tightrope/io/text/bytes.h>

#include <tightrope/core/limits.h>

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>

#include <poll.h>
#include <unistd.h>

namespace tightrope {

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
            throw Error(path.string(), 0,
                        fmt::format("the file is over the limit of {} GiB",
                                    limits::decompressedBytes >> 30));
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

} // namespace tightrope
