#pragma once

#include <tightrope/experiment/survey/survey.h>

namespace tightrope {

struct ModelList {
    std::vector<SurveyedModel> models;
    std::vector<std::string> warnings; ///< About what was passed over.
};

/// Each file that is named, the models of each project that is named, and those in and below each
/// folder, sorted by their paths.
/// Throws Error if a folder cannot be listed or holds no model, since the bounds must miss none.
ModelList findModels(const std::vector<std::string>& filesOrFolders,
                     const RunControl& control = {});

} // namespace tightrope
