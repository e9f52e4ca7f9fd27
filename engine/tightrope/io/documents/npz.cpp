// A zip archive of files in version 1.0 of the NPY format.

#include <tightrope/io/documents/npz.h>

#include <tightrope/core/error.h>

#include <fmt/format.h>
#include <utf8proc.h>
#include <zlib.h>

#include <algorithm>
#include <bit>

namespace tightrope {
namespace {

static_assert(std::endian::native == std::endian::little && sizeof(int) == 4);

template <class Value>
std::string_view rawBytes(std::span<const Value> values) {
    return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

std::string littleEndian(std::uint64_t value, std::size_t bytes) {
    return std::string(rawBytes(std::span<const std::uint64_t>(&value, 1)).substr(0, bytes));
}

std::u32string codePointsOf(std::string_view text) {
    std::u32string codes;
    while (!text.empty()) {
        utf8proc_int32_t code = 0;
        const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                             std::ssize(text), &code);
        codes += length > 0 ? static_cast<char32_t>(code) : U'\uFFFD';
        text.remove_prefix(length > 0 ? length : 1);
    }
    return codes;
}

std::size_t widestOf(std::span<const std::string> texts) {
    std::size_t widest = 1;
    for (const std::string& text : texts) {
        widest = text.size() > widest ? std::max(widest, codePointsOf(text).size()) : widest;
    }
    return widest;
}

/// A zlib stream, less its two bytes of header and four of checksum.
std::string rawDeflate(std::string_view bytes) {
    uLongf size = compressBound(bytes.size());
    std::string packed(size, '\0');
    if (compress2(reinterpret_cast<Bytef*>(packed.data()), &size,
                  reinterpret_cast<const Bytef*>(bytes.data()), bytes.size(),
                  Z_BEST_SPEED) != Z_OK) {
        throw std::bad_alloc();
    }
    return packed.substr(2, size - 6);
}

} // namespace

void NpzWriter::add(const std::string& name, std::span<const double> values,
                    const std::vector<std::size_t>& shape) {
    addArray(name, "<f8", shape, rawBytes(values));
}

void NpzWriter::add(const std::string& name, std::span<const int> values,
                    const std::vector<std::size_t>& shape) {
    addArray(name, "<i4", shape, rawBytes(values));
}

void NpzWriter::add(const std::string& name, std::span<const std::string> texts,
                    const std::vector<std::size_t>& shape) {
    const std::size_t width = widestOf(texts);
    std::vector<char32_t> padded(width * texts.size());
    for (std::size_t at = 0; at < texts.size(); ++at) {
        std::ranges::copy(codePointsOf(texts[at]), &padded[at * width]);
    }
    addArray(name, fmt::format("<U{}", width), shape, rawBytes(std::span<const char32_t>(padded)));
}

double NpzWriter::bytesOf(std::span<const std::string> texts) {
    return static_cast<double>(sizeof(char32_t) * widestOf(texts) * texts.size());
}

void NpzWriter::addArray(const std::string& name, std::string_view type,
                         const std::vector<std::size_t>& shape, std::string_view bytes) {
    constexpr std::size_t prefixBytes = 10;
    constexpr std::size_t alignment = 64;
    constexpr std::size_t mostBytes = 4'000'000'000;
    if (files_.size() + bytes.size() > mostBytes) {
        throw Error("an .npz file may hold 4 GB, and this one would be larger; write CSV instead");
    }
    std::string header = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                     type, fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
    header.append(alignment - 1 - (prefixBytes + header.size()) % alignment, ' ') += '\n';
    std::string array = "\x93NUMPY" + littleEndian(1, 2) + littleEndian(header.size(), 2) + header;
    array += bytes;
    const std::string packed = rawDeflate(array);
    const std::string file = name + ".npy";
    // Version 2.0, no flags, deflated, dated 1 January 1980 so that the same weights give the same
    // file.
    const std::string entry =
        littleEndian(20, 4) + littleEndian(Z_DEFLATED, 4) + littleEndian(0x21, 2) +
        littleEndian(crc32_z(0, reinterpret_cast<const Bytef*>(array.data()), array.size()), 4) +
        littleEndian(packed.size(), 4) + littleEndian(array.size(), 4) +
        littleEndian(file.size(), 4);
    directory_ += "PK\1\2" + littleEndian(20, 2) + entry + std::string(10, '\0') +
                  littleEndian(files_.size(), 4) + file;
    files_.append("PK\3\4").append(entry).append(file).append(packed);
    ++count_;
}

std::string NpzWriter::finish() && {
    const std::string end = "PK\5\6" + littleEndian(0, 4) + littleEndian(count_, 2) +
                            littleEndian(count_, 2) + littleEndian(directory_.size(), 4) +
                            littleEndian(files_.size(), 4) + littleEndian(0, 2);
    return std::move(files_) + directory_ + end;
}

} // namespace tightrope
