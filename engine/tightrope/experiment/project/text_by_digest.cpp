#include <tightrope/experiment/project/text_by_digest.h>

#include <tightrope/core/unicode.h>
#include <tightrope/io/text/digest.h>
#include <tightrope/io/text/encoding.h>

#include <algorithm>
#include <array>

namespace tightrope {
namespace {

/// Reads each line that is not UTF-8 as Windows-1252, whose five unused bytes stand for themselves.
std::string withWindows1252Lines(std::string_view bytes, const std::string& file,
                                 const RunControl& control) {
    std::array<std::string, 256> letters;
    for (char32_t code = 0; code < letters.size(); ++code) {
        letters[code] =
            decodedLeniently(file, std::string(1, static_cast<char>(code)), "WINDOWS-1252");
        if (letters[code] == "\ufffd" || code < 0x80) {
            letters[code].clear();
            appendCodePoint(letters[code], code);
        }
    }
    std::string text;
    while (!bytes.empty()) {
        if (control.shouldStop()) {
            throw ReadingStopped(file);
        }
        std::string_view line =
            bytes.substr(0, std::min(bytes.find_first_of("\r\n"), bytes.size() - 1) + 1);
        bytes.remove_prefix(line.size());
        constexpr std::string_view byteOrderMark = "\ufeff";
        line.remove_prefix(line.starts_with(byteOrderMark) ? byteOrderMark.size() : 0);
        if (isUtf8(line)) {
            text += line;
        } else {
            std::ranges::for_each(line, [&](unsigned char byte) { text += letters[byte]; });
        }
    }
    return text;
}

} // namespace

std::optional<std::string> textWithDigest(const std::string& file, const std::string& bytes,
                                          const std::string& digest, const std::string& encoding,
                                          const RunControl& control) {
    std::optional<std::string> text;
    const auto matches = [&](std::string candidate, const std::string& name) {
        try {
            text = decodedText(file, std::move(candidate), name, control);
            return digestOfBytes(*text) == digest;
        } catch (const EncodingError&) {
            return false;
        }
    };
    const bool found = matches(bytes, encoding) || (!encoding.empty() && matches(bytes, {})) ||
                       (bytes.find('\0') != std::string::npos
                            ? matches(bytes, "UTF-16LE") || matches(bytes, "UTF-16BE")
                            : matches(withWindows1252Lines(bytes, file, control), {}));
    return found ? std::move(text) : std::nullopt;
}

} // namespace tightrope
