#pragma once

namespace tightrope {

/// The release, as "major.minor.patch".
const char* version();

} // namespace tightrope
