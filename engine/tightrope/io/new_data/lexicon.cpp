#include <tightrope/io/new_data/lexicon.h>

#include <tightrope/core/unicode.h>
#include <tightrope/structured/word_shape.h>

namespace tightrope {
namespace {

/// The word itself, and then ever less of it.
std::vector<std::string> lexiconKeys(std::string_view form) {
    const std::string word = lowerCase(form);
    std::vector<std::string> keys{word};
    for (int letters = 3; letters >= 0; --letters) {
        keys.push_back(shapeOf(form).append("\t").append(suffixOf(word, letters)));
    }
    keys.emplace_back();
    return keys;
}

} // namespace

Lexicon::Lexicon(const Dataset& treebank) {
    for (const Example& sentence : treebank.examples) {
        for (const Token& token : sentence.tokens) {
            const std::vector<std::string> keys = lexiconKeys(token.form);
            // An unknown word is like the rare ones, so each word counts for its endings only once.
            const std::size_t counted = uses_.contains(keys.front()) ? 1 : keys.size();
            for (const std::string& key : std::span(keys).first(counted)) {
                Use& use = uses_[key][token.tag + '\t' + token.fineTag + '\t' + token.morphology];
                use = {use.first != nullptr ? use.first : &token, use.count + 1};
            }
        }
    }
}

void Lexicon::complete(Token& token) const {
    const std::vector<std::string> keys = lexiconKeys(token.form);
    for (const std::string& key : keys) {
        const auto found = uses_.find(key);
        if (found == uses_.end()) {
            continue;
        }
        Use commonest;
        for (const auto& [description, use] : found->second) {
            if (use.count > commonest.count && (token.tag.empty() || token.tag == use.first->tag)) {
                commonest = use;
            }
        }
        if (const Token* like = commonest.first) {
            token = {token.form, key == keys.front() ? like->lemma : "", like->tag, like->fineTag,
                     like->morphology};
            return;
        }
    }
}

} // namespace tightrope
