#pragma once

#include <tightrope/experiment/project/project.h>

namespace tightrope::test {

/// Something in every field that version 1 of the format stores, with data in `folder`/../samples.
/// tests/data/projects/version-1.tightrope holds exactly this, so neither may change.
Project fullProject(const std::filesystem::path& folder);

} // namespace tightrope::test
