#include <tightrope/io/text/encoding.h>

#include <tightrope/core/unicode.h>
#include <tightrope/core/words.h>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <memory>

#include <iconv.h>

namespace tightrope {
namespace {

constexpr std::string_view utf8Mark = "\xef\xbb\xbf";

/// A byte order mark outranks the name, so one name can serve files of which only some have a mark.
std::string encodingOf(std::string_view bytes, const std::string& named) {
    using namespace std::string_view_literals;
    constexpr std::array marks{
        std::pair{utf8Mark, "UTF-8"}, std::pair{"\xff\xfe\0\0"sv, "UTF-32LE"},
        std::pair{"\0\0\xfe\xff"sv, "UTF-32BE"}, std::pair{"\xff\xfe"sv, "UTF-16LE"},
        std::pair{"\xfe\xff"sv, "UTF-16BE"}};
    for (const auto& [mark, name] : marks) {
        if (bytes.starts_with(mark)) {
            return name;
        }
    }
    return named.empty() ? "UTF-8" : named;
}

/// Appends `bytes` as UTF-8, up to the first that the encoding cannot read. Returns how many it
/// read.
std::size_t appendDecoded(std::string& text, std::string_view bytes, const std::string& encoding,
                          const std::string& file, const RunControl& control) {
    iconv_t opened = iconv_open("UTF-8", encoding.c_str());
    if (reinterpret_cast<std::intptr_t>(opened) == -1) {
        throw Error(file, 0,
                    fmt::format("there is no encoding named {}; 'iconv -l' lists the names",
                                inQuotes(encoding)));
    }
    const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
    std::array<char, 1 << 14> buffer;
    char* next = const_cast<char*>(bytes.data());
    std::size_t left = bytes.size();
    for (bool last = false; !last;) {
        if (text.size() >= bytesPerStep && control.shouldStop()) {
            throw ReadingStopped(file);
        }
        char* output = buffer.data();
        std::size_t room = buffer.size();
        // The last call, without input, gives up a letter that was waiting for an accent.
        last = left == 0;
        if (iconv(opened, last ? nullptr : &next, &left, &output, &room) == SIZE_MAX) {
            last = last || errno != E2BIG;
        }
        text.append(buffer.data(), output);
    }
    return bytes.size() - left;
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

/// Also drops byte order marks, which files that were joined repeat at the start of a line.
void unifyLineEnds(std::string& text, const std::string& file, const RunControl& control) {
    std::size_t kept = std::min(text.find('\r'), text.find(utf8Mark));
    if (kept == std::string::npos) {
        return;
    }
    for (std::size_t index = kept; index < text.size(); ++index) {
        if ((index + 1) % bytesPerStep == 0 && control.shouldStop()) {
            throw ReadingStopped(file);
        }
        const std::string_view rest(text.data() + index, text.size() - index);
        if (rest[0] == '\r') {
            // Translating CRLF a second time gives CR CR LF, which is still one line end.
            if (!rest.starts_with("\r\n") && !rest.starts_with("\r\r\n")) {
                text[kept++] = '\n';
            }
        } else if ((kept == 0 || text[kept - 1] == '\n') && rest.starts_with(utf8Mark)) {
            index += utf8Mark.size() - 1;
        } else {
            text[kept++] = rest[0];
        }
    }
    text.resize(kept);
}

std::string joinAccents(std::string_view text, const std::string& file, const RunControl& control) {
    std::string joined;
    joined.reserve(text.size());
    while (!text.empty()) {
        if (!joined.empty() && control.shouldStop()) {
            throw ReadingStopped(file);
        }
        const std::size_t gap =
            std::min(text.find_first_of("\n\t ,", bytesPerStep), text.size() - 1);
        const std::string_view piece = text.substr(0, gap + 1);
        isAscii(piece) ? joined.append(piece) : joined.append(withAccentsJoined(piece));
        text.remove_prefix(piece.size());
    }
    return joined;
}

} // namespace

std::string decodedText(const std::string& file, std::string bytes, const std::string& encoding,
                        const RunControl& control) {
    const bool ascii = encoding.empty() && isAscii(bytes);
    const std::string name = encodingOf(bytes, encoding);
    std::string text;
    std::string fault;
    if (ascii) {
        text = std::move(bytes);
    } else {
        text.reserve(bytes.size());
        if (const auto read = appendDecoded(text, bytes, name, file, control);
            read < bytes.size()) {
            fault = fmt::format("the byte 0x{:02X} is not {}; name the file's character set with "
                                "--encoding, such as windows-1252, windows-1251 or shift_jis",
                                static_cast<unsigned char>(bytes[read]), name);
        }
        std::string().swap(bytes);
    }
    if (const std::size_t zero = text.find('\0'); zero != std::string::npos) {
        text.resize(zero);
        fault = "it holds a zero byte, so either this is not a text file, or it needs "
                "--encoding utf-16le or the like";
    }
    unifyLineEnds(text, file, control);
    if (!fault.empty()) {
        throw EncodingError(file, 1 + std::ranges::count(text, '\n'), fault);
    }
    if (text.ends_with('\x1a')) { // The end-of-file mark of DOS.
        text.pop_back();
    }
    if (!ascii) {
        text = joinAccents(text, file, control);
    }
    return text;
}

bool isUtf8Text(std::string_view bytes) {
    // UTF-16 has zero bytes, and ISO 2022 has escapes.
    return bytes.find('\0') == std::string_view::npos &&
           bytes.find('\x1b') == std::string_view::npos && (isAscii(bytes) || isUtf8(bytes));
}

std::string decodedLeniently(const std::string& file, std::string_view bytes,
                             const std::string& encoding) {
    const std::string name = encodingOf(bytes, encoding);
    std::string text;
    while (bytes.remove_prefix(appendDecoded(text, bytes, name, file, {})), !bytes.empty()) {
        text += "\ufffd";
        bytes.remove_prefix(1);
    }
    unifyLineEnds(text, file, {});
    return text;
}

} // namespace tightrope
