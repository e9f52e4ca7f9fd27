#pragma once

#include <QString>

#include <filesystem>
#include <string_view>
#include <vector>

class QLabel;

namespace tightrope::ui {

QString toQt(std::string_view text);
std::filesystem::path toPath(const QString& path);
QString fromPath(const std::filesystem::path& path);

/// Labels that never read their text as markup, so that users' names are safe in them.
QLabel* plainLabel(const QString& text = {});
QLabel* headingLabel(const QString& text, double scale = 1.0);
/// One line that takes the room it is given, and ends in "…" if that is too little.
QLabel* elidingLabel();
/// Muted and wrapped: what to do in an empty panel, or a note under a control.
QLabel* hintLabel(const QString& text = {});
/// A tooltip that wraps, and shows `text` literally.
QString plainToolTip(const QString& text);
/// For menus, tabs and buttons, where "&" would mark a shortcut.
QString withoutMnemonics(QString text);

/// Six decimals, or six digits if that would hide the value; minus infinity reads "forbidden".
QString formatScore(double score);
/// Two decimals. Only 0 and 1 read "0" and "1": what is merely near them reads "0+" and "1−".
QString formatMarginal(double marginal);
/// "1 variable", "2,500 variables".
QString countOf(qint64 count, const QString& noun);
/// One to a line; after the first few, only how many more there are.
QString listWarnings(const std::vector<std::string>& warnings);

} // namespace tightrope::ui
