#pragma once

#include <tightrope/core/error.h>
#include <tightrope/experiment/project/project.h>

#include <functional>

namespace tightrope {

/// Thrown by a save that would undo another process's work.
class ProjectConflict : public Error {
public:
    using Error::Error;
};

/// Picks the runs to load whole, from a project that has only their options, status, facts, number
/// of checkpoints and last figures. The others become outlines, without weights or earlier figures.
using RunChooser = std::function<std::vector<ItemId>(const Project& outline)>;

/// One project file. A save is one transaction, so the file is whole after any failure or crash.
/// Any thread may call it; calls wait for each other, so keep them off the GUI thread.
/// Trouble is thrown as Error.
class ProjectStore {
public:
    /// Does not touch the file.
    explicit ProjectStore(const std::filesystem::path& path);
    ProjectStore(const ProjectStore&) = delete;
    ProjectStore& operator=(const ProjectStore&) = delete;
    ~ProjectStore();

    /// Absolute.
    const std::filesystem::path& path() const;

    /// Trusts nothing in the file. It also opens one that another process holds.
    Project load();
    /// Writes what changed since the last load() or save(), and holds the file from then on.
    /// The first save of a store that has loaded nothing replaces any file there ("Save as").
    /// Throws ProjectConflict if another process holds the file or has changed it.
    /// If a program keeps reading the file, a new file takes its place, and the reader has the old.
    void save(const Project& project);
    /// For a save that a later one makes up for: false, with nothing done, if the file is in use.
    bool trySave(const Project& project);
    /// Saves over another process's changes; still refused while that process holds the file.
    void overwrite(const Project& project);

    /// Keeps other stores from saving until this one is destroyed. False if another holds it.
    bool tryHold();
    /// Whether the file is no longer what this store last loaded or saved.
    bool changedElsewhere() const;

private:
    friend Project loadForWriting(ProjectStore& store, const RunChooser& choose);

    struct State;
    std::unique_ptr<State> state_;
};

/// For a command that adds to a project: holds the file and loads it, or gives an empty project if
/// there is no file yet. Throws ProjectConflict if another process holds it.
/// Runs that `choose` leaves as outlines stay whole in the file; do not replace their records.
Project loadForWriting(ProjectStore& store, const RunChooser& choose = {});

/// Whether outlines come with their blobs, by which the examples that they saw are recognised.
enum class OutlineBlobs { Load, Skip };

/// For a command that only reads.
Project readProject(const std::filesystem::path& path, const RunChooser& choose,
                    OutlineBlobs blobs = OutlineBlobs::Load);

} // namespace tightrope
