#pragma once

#include <tightrope/io/text/source.h>

namespace tightrope {

/// Refuses a file of sequences that is over the limits on its sequences, its lines or their length.
/// Returns the number of blocks of lines, which is at least that of the sequences.
std::size_t checkSequenceCount(Source& source);
/// The same for a file with a graph on each line.
std::size_t checkGraphCount(Source& source);

} // namespace tightrope
