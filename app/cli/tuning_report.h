#pragma once

#include "app/cli/output.h"

#include <tightrope/experiment/tuning/tuning.h>
#include <tightrope/io/documents/text_table.h>

namespace tightrope::cli {

/// With its caption and notes.
void printTextTable(const TextTable& table);

} // namespace tightrope::cli
