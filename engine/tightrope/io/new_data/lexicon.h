#pragma once

#include <tightrope/structured/dataset.h>

#include <map>
#include <unordered_map>

namespace tightrope {

/// How a treebank most often describes each word. It stands in for a tagger, so that a parser can
/// take plain words.
class Lexicon {
public:
    /// The treebank must outlive it.
    explicit Lexicon(const Dataset& treebank);

    /// Fills in what a token lacks, keeping any part of speech that it has. A word that the
    /// treebank lacks is described as its other words of that shape and ending are.
    void complete(Token& token) const;

private:
    struct Use {
        const Token* first = nullptr;
        int count = 0;
    };

    /// By a word or an ending, and then by a description.
    std::unordered_map<std::string, std::map<std::string, Use>> uses_;
};

} // namespace tightrope
