#pragma once

#include <tightrope/io/data/reading.h>

/// Which lines of a CoNLL file hold words, and what each of its columns is.
namespace tightrope {

/// Columns count from 0.
struct ConllLayout {
    struct FeatureColumn {
        int here;
        int inTraining; ///< Names the features, so that they match where columns have shifted.
    };

    int width = 1;
    int word = 0;
    std::optional<int> label;
    std::vector<FeatureColumn> features;
    std::string_view header; ///< The line that names the columns, if there is one.
    /// As a DataSchema without a word column asks: no header, no quoted cells, and no comment that
    /// has as many columns as a word's line.
    bool literal = false;

    /// As conllFields(). If every cell that is no number is in quotes, they are taken off.
    std::vector<std::string_view> cells(std::string_view line) const;

    /// Whether the line is a comment, a header or the start of a document. Most comments count
    /// only before the first word of a sentence, because a word may begin with "#".
    bool isNote(std::string_view line, bool afterWord) const;
};

/// Refuses a file whose columns cannot be told, and names the options that would settle it.
ConllLayout findConllLayout(Source& source, const DataRequest& request);

/// Tabs separate the fields if the line has any, so that a word may hold spaces. A word that is
/// blank is kept if the line would otherwise fall short of `width`.
std::vector<std::string_view> conllFields(std::string_view line, int width = 0);

bool looksLikeConll(std::string_view start);

} // namespace tightrope
