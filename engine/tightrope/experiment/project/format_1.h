#pragma once

#include <tightrope/experiment/project/parts.h>

/// The migration from format 1, whose records were JSON, whose parts were not compressed, and whose
/// runs saved their state by position. Nothing else knows of that format.
namespace tightrope {

/// Today's parts, each made from the stored ones when it is read.
PartSource migrateFormat1(const PartSource& stored);

/// An array of numbers: a 64-bit count and then every double, or else a 32-bit index and a double
/// for each that is not 0 and for every 1,024th. Throws Error without a place.
std::vector<double> decodeFormat1Numbers(std::string_view bytes);

/// One of a run's blobs, with named fields. Throws Error if it is cut short.
/// `trainer` is the run's option of that name, and `featureMap` its blob as stored.
std::string migrateFormat1State(const std::string& name, std::string_view bytes,
                                const std::string& trainer, std::string_view featureMap);

} // namespace tightrope
