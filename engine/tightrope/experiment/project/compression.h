#pragma once

#include <string>
#include <string_view>

namespace tightrope {

/// A Zstandard stream. So that a small file cannot ask for vast memory, a part may expand only so
/// many times; one that would shrink further is padded.
std::string compressPart(std::string_view content);
/// Throws Error without a place.
std::string expandPart(std::string_view stored);

} // namespace tightrope
