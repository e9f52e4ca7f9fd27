#pragma once

#include <tightrope/io/text/bytes.h>

/// From bytes to UTF-8. `encoding` is a name that iconv knows, or empty for UTF-8; a byte order
/// mark outranks it. `file` is for messages.
namespace tightrope {

/// The bytes are not text in the encoding that they were read in. Naming another may help.
class EncodingError : public Error {
public:
    using Error::Error;
};

/// The text with "\n" line ends and joined accents, and without byte order marks or zero bytes.
std::string decodedText(const std::string& file, std::string bytes, const std::string& encoding,
                        const RunControl& control = {});

/// Whether the bytes are UTF-8 and show no sign of the encodings that can pass for it.
bool isUtf8Text(std::string_view bytes);

/// For a look at a short piece: U+FFFD stands for each byte that the encoding cannot read.
std::string decodedLeniently(const std::string& file, std::string_view bytes,
                             const std::string& encoding);

} // namespace tightrope
