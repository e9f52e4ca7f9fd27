#pragma once

#include "app/cli/command.h"

#include <tightrope/io/data_options.h>

namespace tightrope::cli {

inline void declareEncoding(Arguments& arguments, std::string& encoding) {
    arguments.add("--encoding", encoding, "NAME",
                  "The input's character set, as iconv names it; UTF-8 by default");
}

/// What may differ between training data and new data.
inline void declareTextOptions(Arguments& arguments, DataOptions& options) {
    declareEncoding(arguments, options.encoding);
    arguments.add("--word-column", options.wordColumn, "N",
                  "A CoNLL file's words, counting from 1");
    arguments.add("--label-column", options.labelColumn, "N",
                  "A CoNLL file's labels, counting from 1");
}

/// The same for every command that reads a dataset.
inline void declareDataOptions(Arguments& arguments, DataOptions& options) {
    arguments.add("--labels", options.labels, "FILE.xml|N|NAMES",
                  "A table's label columns: a Mulan file, the first N, the last -N, or names with "
                  "commas between");
    arguments.add("--ignore", options.ignoredColumns, "NAME",
                  "Leave a column out; may be repeated");
    arguments.add("--keep", options.keptColumns, "NAME",
                  "Make a feature of a column that looks like identifiers, or categories of one "
                  "that mixes numbers with words, or classes of a label's cells; may be repeated");
    arguments.addFlag("--documents", options.documents,
                      "Make each document of a CoNLL file one example, for a skip-chain");
    declareTextOptions(arguments, options);
}

inline void declareTestEncoding(Arguments& arguments, DataOptions& options) {
    arguments.add("--test-encoding", options.testEncoding, "NAME",
                  "The character set of --test, if only the training data is UTF-8");
}

} // namespace tightrope::cli
