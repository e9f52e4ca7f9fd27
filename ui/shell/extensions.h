#pragma once

#include "ui/shell/workspace.h"

#include <tightrope/io/formats.h>

#include <QKeySequence>

namespace tightrope::ui {

struct GalleryEntry {
    QString section; ///< Its heading, such as "Models" or "Training".
    QString title;
    QString description; ///< A line or two.
    /// Draws the thumbnail within a rectangle, in the theme's colours. It must be quick.
    std::function<void(QPainter&, const QRectF&)> paint;
    std::function<void(Workspace&)> open;
};

struct FileOpener {
    FileKind kind;
    std::function<void(Workspace&, const QString& path)> open;
};

struct WindowCommand {
    enum class Place {
        New,   ///< File > New, and the buttons above the gallery.
        Tools, ///< The Tools menu.
    };

    Place place;
    QString text;
    std::function<void(Workspace&)> run;
    QKeySequence shortcut;
};

/// Offered on every model's page, such as "Train on this graph".
struct ModelCommand {
    QString text;
    std::function<void(Workspace&, ItemId model)> run;
};

/// A page that belongs to no item, listed in the Tools menu.
struct Tool {
    QString title;
    std::function<Page*(Workspace&)> make;
};

/// All that the window can show and open. Each folder of pages adds its own part.
struct Extensions {
    /// Each returns a new page for an item of its own kind, and null for any other.
    std::vector<std::function<Page*(Workspace&, ItemId)>> pages;
    std::vector<GalleryEntry> gallery;
    std::vector<FileOpener> openers;
    std::vector<WindowCommand> commands;
    std::vector<ModelCommand> modelCommands;
    std::vector<Tool> tools;
};

/// Call it to initialise a static in the extension's own file. `extend` runs once the application
/// exists, in rising order of `rank`.
bool registerExtension(int rank, void (*extend)(Extensions&));
const Extensions& extensions();

} // namespace tightrope::ui
