#include <tightrope/io/text/encoding.h>

#include <tightrope/core/unicode.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

namespace tightrope {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view utf8Mark = "\xef\xbb\xbf";

struct WideEncoding {
    std::size_t width;
    bool bigEndian;
};

std::optional<WideEncoding> wideEncodingOf(std::string_view bytes) {
    if (bytes.starts_with("\xff\xfe\0\0"sv) || bytes.starts_with("\0\0\xfe\xff"sv)) {
        return WideEncoding{4, bytes[0] == 0};
    }
    if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
        return WideEncoding{2, bytes[0] == '\xfe'};
    }
    // Without a mark, UTF-16 shows as zeros in every other place.
    const std::size_t pairs = std::min<std::size_t>(bytes.size() / 2, 256);
    std::array<std::size_t, 2> zeros{};
    for (std::size_t index = 0; index < 2 * pairs; ++index) {
        zeros[index % 2] += bytes[index] == 0;
    }
    if (2 * std::ranges::max(zeros) > pairs && 8 * std::ranges::min(zeros) < pairs) {
        return WideEncoding{2, zeros[0] > zeros[1]};
    }
    return std::nullopt;
}

std::string fromWide(std::string_view bytes, WideEncoding encoding) {
    const std::size_t units = bytes.size() / encoding.width;
    const auto unit = [&](std::size_t index) {
        char32_t code = 0;
        for (std::size_t byte = 0; byte < encoding.width; ++byte) {
            const std::size_t within = encoding.bigEndian ? byte : encoding.width - 1 - byte;
            code = code << 8 | static_cast<unsigned char>(bytes[index * encoding.width + within]);
        }
        return code;
    };
    std::string text;
    text.reserve(units);
    for (std::size_t index = 0; index < units; ++index) {
        char32_t code = unit(index);
        if (code >> 10 == 0x36 && index + 1 < units && unit(index + 1) >> 10 == 0x37) {
            code = 0x10000 + ((code & 0x3ff) << 10 | (unit(++index) & 0x3ff));
        }
        appendCodePoint(text, code);
    }
    return text;
}

bool isAscii(std::string_view bytes) {
    std::uint64_t seen = 0;
    std::size_t index = 0;
    for (std::uint64_t word = 0; index + sizeof word <= bytes.size(); index += sizeof word) {
        std::memcpy(&word, bytes.data() + index, sizeof word);
        seen |= word;
    }
    for (; index < bytes.size(); ++index) {
        seen |= static_cast<unsigned char>(bytes[index]);
    }
    return (seen & 0x8080808080808080) == 0;
}

void appendWindows1252(std::string& text, std::string_view bytes) {
    constexpr std::u32string_view from0x80 =
        U"€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008dŽ\u008f\u0090‘’“”•–—˜™š›œ\u009džŸ";
    static_assert(from0x80.size() == 32);
    for (const char byte : bytes) {
        const char32_t code = static_cast<unsigned char>(byte);
        appendCodePoint(text, code >= 0x80 && code < 0xa0 ? from0x80[code - 0x80] : code);
    }
}

/// Decides line by line, because files that were joined may mix encodings and repeat the mark.
std::string fromNarrow(std::string_view bytes) {
    std::string text;
    text.reserve(bytes.size());
    while (!bytes.empty()) {
        std::string_view line = bytes.substr(0, std::min(bytes.find('\n'), bytes.size() - 1) + 1);
        bytes.remove_prefix(line.size());
        while (line.starts_with(utf8Mark)) {
            line.remove_prefix(utf8Mark.size());
        }
        if (isUtf8(line)) {
            text += line;
        } else {
            appendWindows1252(text, line);
        }
    }
    return text;
}

void unifyLineEnds(std::string& text) {
    std::size_t kept = text.find('\r');
    if (kept == std::string::npos) {
        return;
    }
    for (std::size_t index = kept; index < text.size(); ++index) {
        if (text[index] != '\r') {
            text[kept++] = text[index];
            continue;
        }
        // Translating CRLF a second time gives CR CR LF, which is still one line end.
        const std::string_view next = std::string_view(text).substr(index + 1, 2);
        if (!next.starts_with('\n') && next != "\r\n") {
            text[kept++] = '\n';
        }
    }
    text.resize(kept);
}

} // namespace

std::string toPlainUtf8(std::string bytes) {
    if (const auto encoding = wideEncodingOf(bytes)) {
        bytes = fromWide(bytes, *encoding);
    }
    unifyLineEnds(bytes);
    if (bytes.ends_with('\x1a')) { // The end-of-file mark of DOS.
        bytes.pop_back();
    }
    if (!isAscii(bytes)) {
        return withAccentsJoined(fromNarrow(bytes));
    }
    return bytes;
}

} // namespace tightrope
