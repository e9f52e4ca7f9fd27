#include <tightrope/io/new_data/punctuation.h>

#include <algorithm>
#include <array>

namespace tightrope {
namespace {

constexpr auto punctuationMarks = std::to_array<std::string_view>(
    {".", ",", ";", ":", "!", "?", "\"", "'", "(", ")", "[",  "]",  "{", "}", "“",
     "”", "„", "‘", "’", "«", "»", "…",  "¿", "¡", "—", "。", "，", "،", "؟", "।"});

/// The length of the run of one mark with which the text starts.
std::size_t leadingMarks(std::string_view text) {
    for (const std::string_view mark : punctuationMarks) {
        std::size_t length = 0;
        while (text.substr(length).starts_with(mark)) {
            length += mark.size();
        }
        if (length > 0) {
            return length;
        }
    }
    return 0;
}

std::size_t trailingMarks(std::string_view text) {
    for (const std::string_view mark : punctuationMarks) {
        std::size_t length = 0;
        while (text.substr(0, text.size() - length).ends_with(mark)) {
            length += mark.size();
        }
        if (length > 0) {
            return length;
        }
    }
    return 0;
}

bool isInitials(std::string_view word) {
    return word.size() >= 4 && word.back() == '.' && word[word.size() - 3] == '.' &&
           word[word.size() - 2] >= 'A';
}

bool isPossessive(std::string_view word) {
    return word == "'s" || word == "’s";
}

} // namespace

std::vector<std::string_view> withPunctuationApart(std::string_view run) {
    const bool face = run.size() <= 3 && run.find_first_of(":;") == 0;
    if (face || isPossessive(run)) {
        return {run};
    }
    std::vector<std::string_view> words;
    while (const std::size_t length = leadingMarks(run)) {
        words.push_back(run.substr(0, length));
        run.remove_prefix(length);
    }
    const auto before = std::ssize(words);
    const auto takeEnd = [&](std::size_t length) {
        words.push_back(run.substr(run.size() - length));
        run.remove_suffix(length);
    };
    while (!isInitials(run) && trailingMarks(run) > 0) {
        takeEnd(trailingMarks(run));
    }
    for (const std::string_view ending : {"'s", "’s"}) {
        if (run.ends_with(ending)) {
            takeEnd(ending.size());
        }
    }
    if (!run.empty()) {
        words.push_back(run);
    }
    std::reverse(words.begin() + before, words.end());
    return words;
}

} // namespace tightrope
