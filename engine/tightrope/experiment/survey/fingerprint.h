#pragma once

#include <tightrope/model/problem.h>

#include <string>

namespace tightrope {

/// A hash of a problem's scores and structure, in hexadecimal. Names, the file's format and the
/// order of the factors do not change it.
std::string fingerprintOf(const Problem& problem);

} // namespace tightrope
