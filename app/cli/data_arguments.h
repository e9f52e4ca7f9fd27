#pragma once

#include "app/cli/command.h"

#include <tightrope/io/data_options.h>

namespace tightrope::cli {

/// --labels and --ignore, the same for every command that reads a table.
inline void declareDataOptions(Arguments& arguments, DataOptions& options) {
    arguments.add("--labels", options.labels, "FILE.xml|N|NAMES",
                  "A table's label columns: a Mulan file, the first N, the last -N, or names with "
                  "commas between");
    arguments.add("--ignore", options.ignoredColumns, "NAME",
                  "Leave a column out; may be repeated");
}

} // namespace tightrope::cli
