#include <tightrope/experiment/project/compression.h>

#include <tightrope/core/error.h>

#include <zstd.h>

#include <array>

namespace tightrope {
namespace {

constexpr std::size_t mostExpansion = 64;

} // namespace

std::string compressPart(std::string_view content) {
    std::string stored(ZSTD_compressBound(content.size()), '\0');
    const std::size_t size = ZSTD_compress(stored.data(), stored.size(), content.data(),
                                           content.size(), ZSTD_CLEVEL_DEFAULT);
    if (ZSTD_isError(size) != 0) {
        throw std::bad_alloc(); // With room for the worst case, nothing else can go wrong.
    }
    stored.resize(size);
    if (const std::size_t least = content.size() / mostExpansion; size < least) {
        const std::array<std::uint32_t, 2> skippedFrame{ZSTD_MAGIC_SKIPPABLE_START,
                                                        static_cast<std::uint32_t>(least - size)};
        stored.append(reinterpret_cast<const char*>(skippedFrame.data()), sizeof skippedFrame);
        stored.append(least - size, '\0');
    }
    return stored;
}

std::string expandPart(std::string_view stored) {
    // The codes for an unknown size and for an error are larger than any true size.
    const auto size = ZSTD_getFrameContentSize(stored.data(), stored.size());
    if (size / mostExpansion <= stored.size()) {
        std::string content(size, '\0');
        if (ZSTD_decompress(content.data(), size, stored.data(), stored.size()) == size) {
            return content;
        }
    }
    throw Error("a part cannot be decompressed");
}

} // namespace tightrope
