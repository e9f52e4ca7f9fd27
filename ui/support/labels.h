#pragma once

#include "ui/support/translation.h"

#include <QLabel>

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

namespace tightrope::ui {

/// The engine's text, for the screen or an export. Names come from users' files, so line breaks,
/// escape codes and other control characters are spelled out, as the command line does.
QString toQt(std::string_view text);
std::filesystem::path toPath(const QString& path);
QString fromPath(const std::filesystem::path& path);

QFont boldFont(QFont font, double scale = 1);

/// Labels that never read their text as markup, so that users' names are safe in them.
QLabel* plainLabel(const QString& text = {});
QLabel* headingLabel(const QString& text, double scale = 1.0);
/// Takes as many lines as its text needs, and breaks a word only if it must. With a scale, it is a
/// heading.
QLabel* wrappingLabel(std::optional<double> scale = {});
/// Muted and wrapped: what to do in an empty panel, or a note under a control.
QLabel* hintLabel(const QString& text = {});
/// A tooltip that wraps, and shows `text` literally.
QString plainToolTip(const QString& text);
/// For menus, tabs and buttons, where "&" would mark a shortcut.
QString withoutMnemonics(QString text);

/// One to a line; after the first `listed`, only how many more there are.
QString listWarnings(const std::vector<std::string>& warnings, std::size_t listed = 5);

} // namespace tightrope::ui
