#pragma once

#include "ui/pages/model/model_session.h"

/// Model files in and out, off the GUI thread. A failure is reported and changes nothing.
namespace tightrope::ui {

/// These three ask for the encoding of a file that they cannot decode.
void openModelFile(Workspace& workspace, const QString& path, const std::string& encoding = {});
/// The file's evidence replaces any that the model has.
void loadEvidence(ModelSession& session, const QString& path, const std::string& encoding = {});
/// See nameVariables().
void loadNames(ModelSession& session, const QString& path, const std::string& encoding = {});
/// As `tightrope solve --json` prints it, with whatever questions have been answered.
void saveAnswer(ModelSession& session, const QString& path);
/// The extension picks the format.
void exportModel(ModelSession& session, const QString& path);

} // namespace tightrope::ui
