#pragma once

#include "ui/document/recovery.h"
#include "ui/document/trainings.h"

#include <set>

namespace tightrope::ui {

/// Everything that one window knows about its project. Each part uses only those above it.
struct Session {
    Document document;
    ProjectFile file{document};
    Recovery recovery{document, file};
    /// Shared with jobs, which may outlive the window.
    std::shared_ptr<DatasetCache> datasets = std::make_shared<DatasetCache>();
    Trainings trainings{document, datasets};
    /// The models, evidence and data that this window has read, which no output may replace.
    std::set<QString> filesRead;
};

} // namespace tightrope::ui
