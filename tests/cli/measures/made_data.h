#pragma once

#include <tightrope/core/random.h>

#include <nlohmann/json.hpp>

namespace tightrope::test {

/// A file's text, and each example's true labels.
struct MadeData {
    std::string text;
    nlohmann::json truth;
};

/// Two features and then five labels, L0 to L4, of which the last is never on.
inline MadeData madeTable(int rows, std::uint64_t seed) {
    Random random(seed);
    MadeData made{"a,b,L0,L1,L2,L3,L4\n"};
    for (int row = 0; row < rows; ++row) {
        const double a = random.normal();
        const double b = random.normal();
        made.text += std::to_string(a) + ',' + std::to_string(b);
        std::vector<int> labels;
        for (const double signal : {a + 0.7, b - 0.4, a - b - 0.5, b - 1.5, -100.0}) {
            labels.push_back(signal + random.normal() > 0 ? 1 : 0);
            made.text += labels.back() == 1 ? ",1" : ",0";
        }
        made.text += '\n';
        made.truth.push_back(labels);
    }
    return made;
}

/// CoNLL sentences whose words mostly give their BIO tags away.
inline MadeData madeSentences(int count, std::uint64_t seed,
                              const std::vector<std::string>& types = {"person", "place"}) {
    Random random(seed);
    MadeData made;
    for (int sentence = 0; sentence < count; ++sentence) {
        std::vector<std::string> tags;
        while (tags.size() < 6) {
            const std::string& type = types[random.below(static_cast<int>(types.size()))];
            const int length = random.chance(0.3) ? 1 + random.below(3) : 0;
            tags.push_back(length > 0 ? "B-" + type : "O");
            tags.insert(tags.end(), std::max(length - 1, 0), "I-" + type);
        }
        for (const std::string& tag : tags) {
            const std::string stem = random.chance(0.75) ? tag.substr(0, 4) : "word";
            made.text.append(stem).append(std::to_string(random.below(4)));
            made.text.append("\t").append(tag).append("\n");
        }
        made.text += '\n';
        made.truth.push_back(tags);
    }
    return made;
}

} // namespace tightrope::test
