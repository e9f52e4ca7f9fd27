#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/model/generators.h>

#include <filesystem>

namespace tightrope {

inline constexpr int mostPixels = 2'500'000;

/// A PNG file of any kind, in grey. What is transparent counts as white.
GreyPicture readPicture(const std::filesystem::path& path, const RunControl& control = {});

} // namespace tightrope
