#include <tightrope/io/new_data/plain_text.h>

#include <tightrope/core/words.h>
#include <tightrope/io/data/conll_layout.h>
#include <tightrope/io/new_data/lexicon.h>
#include <tightrope/io/new_data/punctuation.h>
#include <tightrope/io/text/digest.h>

#include <fmt/format.h>

#include <algorithm>

namespace tightrope {
namespace {

constexpr int mostWordsInALine = 2000;
constexpr std::int64_t mostPlainWords = 2'000'000;

/// Word processors put no-break and thin spaces between words, and East Asian text wide ones.
std::string withPlainSpaces(std::string_view line) {
    std::string text(line);
    for (const std::string_view space : {"\u00a0", "\u2009", "\u202f", "\u3000"}) {
        for (std::size_t at = 0; (at = text.find(space, at)) != std::string::npos;) {
            std::fill_n(&text[at], space.size(), ' ');
        }
    }
    return text;
}

class PlainTextReader {
public:
    PlainTextReader(Source& source, const NewDataRequest& request)
        : source_(source), request_(request) {
        for (const std::string& name : request.training.labelNames) {
            labels_.add(name);
        }
    }

    LoadedData read() {
        LoadedData loaded{.data = {.kind = DataKind::Sequences,
                                   .name = source_.path().string(),
                                   .sparse = true,
                                   .labelNames = labels_.names()},
                          .digest = digestOfBytes(source_.text())};
        std::vector<Example>& sentences = loaded.data.examples;
        Lines lines(source_);
        for (std::string_view line; lines.next(line);) {
            if (Example sentence = readSentence(line); !sentence.tokens.empty()) {
                sentence.line = lines.number();
                sentences.push_back(std::move(sentence));
            }
        }
        if (sentences.empty()) {
            source_.fail({}, "there are no words here");
        }
        if (request_.treebank) {
            guessPartsOfSpeech(sentences);
        }
        if (!request_.training.featureColumns.empty()) {
            source_.warn({}, "the training data had columns of features, which plain text lacks, "
                             "so the answers lack their help");
        }
        loaded.schema =
            request_.training.format == "conll" ? asColumns(sentences) : asTreebank(sentences);
        loaded.warnings = source_.warnings();
        return loaded;
    }

private:
    /// -1 unless the word ends in a slash and a label.
    int labelEnding(std::string_view word) const {
        const std::size_t slash = word.rfind('/');
        return slash == 0 || slash == std::string_view::npos ? unknownLabel
                                                             : labels_.find(word.substr(slash + 1));
    }

    Example readSentence(std::string_view line) {
        Example sentence;
        const std::string spaced = withPlainSpaces(line);
        std::string_view rest = spaced;
        for (std::string_view run = takeWord(rest); !run.empty(); run = takeWord(rest)) {
            if (run.starts_with("-DOCSTART-")) { // A mark of CoNLL, in which it is no word.
                continue;
            }
            for (const std::string_view word :
                 labelEnding(run) >= 0 ? std::vector{run} : withPunctuationApart(run)) {
                const int label = labelEnding(word);
                sentence.labels.push_back(label);
                sentence.tokens.push_back(
                    {.form = std::string(label < 0 ? word : word.substr(0, word.rfind('/'))),
                     .tag = label < 0 ? "" : labels_.names()[label]});
            }
            if (sentence.nodeCount() > mostWordsInALine) {
                source_.fail(line, fmt::format("this line has more than {} words; put each "
                                               "sentence on a line of its own",
                                               mostWordsInALine));
            }
        }
        if (words_ += sentence.nodeCount(); words_ > mostPlainWords) {
            source_.fail(line, fmt::format("this passes the limit of {} words of plain text",
                                           mostPlainWords));
        }
        dropUnknownLabels(sentence);
        return sentence;
    }

    void guessPartsOfSpeech(std::vector<Example>& sentences) {
        const std::shared_ptr<const Dataset> treebank = request_.treebank();
        if (!treebank) {
            source_.warn({}, "the parser needs parts of speech, and its training data is not here "
                             "to guess them from, so its answers will be poor; write word/TAG");
            return;
        }
        const Lexicon lexicon(*treebank);
        for (Example& sentence : sentences) {
            for (Token& token : sentence.tokens) {
                lexicon.complete(token);
            }
        }
        source_.warn({}, "a word without /TAG gets the part of speech that it had most often in "
                         "training, so expect more mistakes than on tagged sentences");
    }

    DataSchema asColumns(std::vector<Example>& sentences) const {
        const bool labelled = std::ranges::any_of(
            sentences, [](const Example& sentence) { return !sentence.labels.empty(); });
        for (Example& sentence : sentences) {
            sentence.source = std::string(&sentence == sentences.data() ? 0 : 1, '\n');
            for (const Token& token : sentence.tokens) {
                sentence.source += labelled ? fmt::format("{}\t{}\n", token.form, cell(token.tag))
                                            : token.form + '\n';
            }
        }
        return {.format = "conll",
                .columns = labelled ? 2 : 1,
                .wordColumn = 1,
                .labelColumn = labelled ? 2 : 0};
    }

    DataSchema asTreebank(std::vector<Example>& sentences) const {
        for (Example& sentence : sentences) {
            int id = 0;
            for (const Token& token : sentence.tokens) {
                sentence.source += fmt::format("{}\t{}\t{}\t{}\t{}\t{}\t_\t_\t_\t_\n", ++id,
                                               token.form, cell(token.lemma), cell(token.tag),
                                               cell(token.fineTag), cell(token.morphology));
            }
        }
        const DataSchema& training = request_.training;
        return {.format = "conllu",
                .labelColumn = training.format == "conllu" ? training.labelColumn : 0};
    }

    static std::string_view cell(std::string_view text) { return text.empty() ? "_" : text; }

    Source& source_;
    const NewDataRequest& request_;
    NameIndex labels_;
    std::int64_t words_ = 0;
};

} // namespace

LoadedData readPlainText(Source& source, const NewDataRequest& request) {
    if (!takesPlainText(request.training)) {
        source.fail({}, "only a tagger or a parser that was trained on words takes plain text");
    }
    return PlainTextReader(source, request).read();
}

bool mayBePlainText(Source& source, const NewDataRequest& request) {
    const std::string_view start = telltaleStart(source.text());
    if (!takesPlainText(request.training) || formatByExtension(source.path()) != nullptr ||
        request.options.wordColumn != 0 || request.options.labelColumn != 0 ||
        start.find('\t') != std::string_view::npos) {
        return false;
    }
    int lines = 0;
    int likeColumns = 0;
    for (std::string_view rest = start; !rest.empty();) {
        if (const auto words = conllFields(takeUntil(rest, '\n')); !words.empty()) {
            ++lines;
            const bool tagged = std::ssize(words) <= request.training.columns + 1 &&
                                std::ranges::count(request.training.labelNames, words.back()) > 0;
            likeColumns +=
                std::ssize(words) <= std::max(request.training.columns - 1, 1) || tagged ? 1 : 0;
        }
    }
    return 2 * likeColumns < lines;
}

} // namespace tightrope
