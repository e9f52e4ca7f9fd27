#pragma once

#include <tightrope/experiment/project/project.h>

namespace tightrope::test {

/// Something in every field that version 1 of the format stores, with data in `folder`/../samples.
/// tests/data/projects/version-1.tightrope holds exactly this, so neither may change.
Project fullProject(const std::filesystem::path& folder);

/// The same with what version 2 added: rules, wide, shared and switched-off factors, and choices of
/// reading and solving. tests/data/projects/version-2.tightrope holds exactly this.
Project fullProjectOfVersionTwo(const std::filesystem::path& folder);

} // namespace tightrope::test
