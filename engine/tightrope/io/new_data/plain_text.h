#pragma once

#include <tightrope/io/new_data/new_data.h>
#include <tightrope/io/text/source.h>

namespace tightrope {

/// A sentence on each line. "word/TAG" gives a word one of the training data's labels. The result
/// is laid out as if it had been read in the training data's format.
LoadedData readPlainText(Source& source, const NewDataRequest& request);

/// False if the file's name, its tabs or its labels show that it was meant as columns.
bool mayBePlainText(Source& source, const NewDataRequest& request);

} // namespace tightrope
