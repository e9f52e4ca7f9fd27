#include <tightrope/structured/word_shape.h>

#include <tightrope/core/unicode.h>

namespace tightrope {
namespace {

bool continuesCharacter(char byte) {
    return (static_cast<unsigned char>(byte) & 0xc0) == 0x80;
}

} // namespace

std::string_view prefixOf(std::string_view word, int count) {
    std::size_t end = 0;
    for (; count > 0 && end < word.size(); --count) {
        do {
            ++end;
        } while (end < word.size() && continuesCharacter(word[end]));
    }
    return word.substr(0, end);
}

std::string_view suffixOf(std::string_view word, int count) {
    std::size_t start = word.size();
    for (; count > 0 && start > 0; --count) {
        do {
            --start;
        } while (start > 0 && continuesCharacter(word[start]));
    }
    return word.substr(start);
}

std::string shapeOf(std::string_view word) {
    const std::string lower = lowerCase(word);
    std::string shape;
    for (std::size_t at = 0, length = 0; at < word.size(); at += length) {
        length = prefixOf(word.substr(at), 1).size();
        char kind = lower[at];
        if (lower.compare(at, length, word, at, length) != 0) {
            kind = 'X';
        } else if (static_cast<unsigned char>(kind) >= 0x80 || (kind >= 'a' && kind <= 'z')) {
            kind = 'x';
        } else if (kind >= '0' && kind <= '9') {
            kind = '9';
        }
        if (shape.empty() || shape.back() != kind) {
            shape += kind;
        }
    }
    return shape;
}

} // namespace tightrope
