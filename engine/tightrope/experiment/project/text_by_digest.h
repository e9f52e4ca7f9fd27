#pragma once

#include <tightrope/core/run_control.h>

#include <string>

namespace tightrope {

/// The text that a project was made with, if these bytes give it. They are tried in `encoding` and
/// in UTF-8. A project of format 1 does not name its data's character set, so they are then tried
/// in the others that it may have had. The digest decides, so none of this is a guess.
std::optional<std::string> textWithDigest(const std::string& file, const std::string& bytes,
                                          const std::string& digest, const std::string& encoding,
                                          const RunControl& control);

} // namespace tightrope
