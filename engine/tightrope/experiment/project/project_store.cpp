#include <tightrope/experiment/project/project_store.h>

#include <tightrope/experiment/project/output_guard.h>
#include <tightrope/experiment/project/part_table.h>
#include <tightrope/io/text/file_hold.h>
#include <tightrope/io/text/output_file.h>

#include <algorithm>
#include <fstream>
#include <mutex>

namespace tightrope {
namespace {

/// One for all stores: closing any descriptor of a file drops SQLite's locks on it.
std::mutex storeMutex;

/// Long enough for a reader that only loads the project, and short beside any time limit.
constexpr std::chrono::milliseconds patienceWithReaders(300);

/// Nobody sees a pending file until it is complete, so it needs no journal on disk.
constexpr const char* beginPending =
    "PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; BEGIN";

bool holdsBytes(const std::filesystem::path& path) {
    std::error_code absent;
    return file_size(path, absent) > 0 && !absent;
}

std::filesystem::path resolvedPath(const std::filesystem::path& path) {
    std::error_code unresolved;
    const auto whole = absolute(path, unresolved);
    const auto resolved = weakly_canonical(whole, unresolved);
    return unresolved ? whole : resolved;
}

Database openForReading(const std::filesystem::path& path, const std::string& name) {
    Database::checkPath(path, name, Database::Purpose::Reading);
    std::error_code problem;
    if (!is_regular_file(path, problem) || !holdsBytes(path)) {
        throw Error(name, 0,
                    "cannot read the project: " +
                        (problem ? problem.message()
                         : is_regular_file(path, problem)
                             ? "the file is empty; copy it again from its source or a backup"
                             : "it is a folder, a pipe or a device; name the project's own file"));
    }
    Database database(path, name, Database::Purpose::Reading);
    database.execute("BEGIN");
    return database;
}

} // namespace

struct ProjectStore::State {
    std::filesystem::path path;
    std::string name;                    ///< As given, for messages.
    std::optional<std::string> revision; ///< As last loaded or saved; empty if there was no file.
    StoredParts parts;
    std::set<ItemId> outlines; ///< The runs whose history was left in the file.
    FileHold hold;

    [[noreturn]] void conflict(const char* cause) const {
        throw ProjectConflict(name, 0, cause, Error::Kind::Failure);
    }

    void requireHold() {
        if (!hold.acquire(path)) {
            conflict(
                "another process is working on this project; wait for it, or use another name");
        }
    }

    void requireUnchanged(Database& database) const {
        if (storedRevision(database) != revision) {
            conflict("another process has changed this project");
        }
    }

    Project load(const RunChooser& choose) {
        Database database = openForReading(path, name);
        StoredParts listed = listParts(database);
        // The next save must rewrite every part of an older format, so none can be left unread.
        const bool current = isCurrentFormat(database);
        std::set<ItemId> left;
        const RunChooser chooseAndNote = [&](const Project& outline) {
            std::vector<ItemId> whole = choose(outline);
            for (const ProjectRun& run : outline.runs) {
                if (!current) {
                    whole.push_back(run.id);
                } else if (std::ranges::count(whole, run.id) == 0) {
                    left.insert(run.id);
                }
            }
            return whole;
        };
        Project project = projectFromParts(openParts(database, listed, path.parent_path()),
                                           choose ? chooseAndNote : nullptr);
        if (current) {
            forEachPart(project, path.parent_path(),
                        [&](const PartKey& key, const auto& source, const auto&) {
                            if (const auto stored = listed.find(key); stored != listed.end()) {
                                stored->second.source = source;
                            }
                        });
        }
        outlines = std::move(left);
        remember(std::move(listed));
        return project;
    }

    void remember(StoredParts stored) {
        parts = std::move(stored);
        revision = revisionOf(parts);
    }

    StoredParts commitChanges(Database& database, const Project& project) const {
        std::set<ItemId> kept = outlines;
        std::erase_if(kept, [&](ItemId run) { return project.run(run) == nullptr; });
        StoredParts written = writeParts(database, project, path.parent_path(), parts, kept);
        database.execute("COMMIT");
        return written;
    }

    bool trySave(const Project& project) {
        requireHold();
        if (!revision || !holdsBytes(path)) {
            saveWhole(project, /*replaces=*/!revision);
            return true;
        }
        PendingFile::clearAbandoned(path);
        Database database(path, name, Database::Purpose::Writing);
        if (!database.tryBeginExclusive(patienceWithReaders)) {
            return false;
        }
        requireUnchanged(database);
        remember(commitChanges(database, project));
        return true;
    }

    /// A reader may never let go, so the changes are made in a copy, which takes the file's place.
    void saveAroundReaders(const Project& project) {
        Database original(path, name, Database::Purpose::Writing);
        original.execute("BEGIN IMMEDIATE"); // It keeps other writers out, and lets readers be.
        requireUnchanged(original);
        PendingFile file(path);
        StoredParts written;
        {
            Database source(path, name, Database::Purpose::Writing);
            Database::Statement(source, "VACUUM INTO ?").bindText(file.path().native()).step();
            Database copy(file.path(), name, Database::Purpose::Writing);
            copy.execute(beginPending);
            written = commitChanges(copy, project);
        }
        file.replaceTarget();
        remember(std::move(written));
        hold.acquire(path);
    }

    void saveWhole(Project project, bool replaces) {
        Database::checkPath(path, name, Database::Purpose::Writing);
        OutputGuard().readsDataOf(project).saves(path);
        // If the file was moved or deleted since it was loaded, these runs went with it.
        std::erase_if(project.runs, [&](const auto& run) { return outlines.contains(run.id); });
        PendingFile file(path);
        StoredParts written;
        {
            Database database(file.path(), name, Database::Purpose::Writing);
            database.execute("PRAGMA auto_vacuum = FULL");
            database.execute(beginPending);
            createTables(database);
            written = writeParts(database, project, path.parent_path(), {});
            database.execute("COMMIT");
        }
        // Only a file can be held, so two processes that both found none contend for an empty one.
        std::ofstream(path, std::ios::app).close();
        requireHold();
        if (!replaces && holdsBytes(path)) {
            conflict("another process has just made this project; try again to add to it");
        }
        settleJournal();
        file.replaceTarget();
        remember(std::move(written));
        hold.acquire(path);
    }

    /// A journal that a killed save left would be played back into the file that comes next.
    void settleJournal() const {
        const std::filesystem::path journal = path.string() + "-journal";
        std::error_code absent;
        if (exists(journal, absent)) {
            revisionOnDisk();
            remove(journal, absent);
        }
    }

    /// Empty if there is no project that can be read.
    std::string revisionOnDisk() const {
        try {
            Database database = openForReading(path, name);
            return storedRevision(database);
        } catch (const Error&) {
            return {};
        }
    }
};

ProjectStore::ProjectStore(const std::filesystem::path& path) : state_(std::make_unique<State>()) {
    state_->path = resolvedPath(path);
    state_->name = path.string();
}

ProjectStore::~ProjectStore() {
    if (state_->hold.active()) {
        const std::scoped_lock lock(storeMutex);
        state_->hold.release();
    }
}

const std::filesystem::path& ProjectStore::path() const {
    return state_->path;
}

Project ProjectStore::load() {
    const std::scoped_lock lock(storeMutex);
    return state_->load({});
}

void ProjectStore::save(const Project& project) {
    const std::scoped_lock lock(storeMutex);
    if (!state_->trySave(project)) {
        state_->saveAroundReaders(project);
    }
}

bool ProjectStore::trySave(const Project& project) {
    const std::scoped_lock lock(storeMutex);
    return state_->trySave(project);
}

void ProjectStore::overwrite(const Project& project) {
    const std::scoped_lock lock(storeMutex);
    state_->requireHold();
    state_->saveWhole(project, /*replaces=*/true);
}

bool ProjectStore::tryHold() {
    const std::scoped_lock lock(storeMutex);
    return state_->hold.acquire(path());
}

bool ProjectStore::changedElsewhere() const {
    const std::scoped_lock lock(storeMutex);
    return state_->revision && state_->revisionOnDisk() != state_->revision;
}

Project loadForWriting(ProjectStore& store, const RunChooser& choose) {
    const std::scoped_lock lock(storeMutex);
    ProjectStore::State& state = *store.state_;
    Database::checkPath(state.path, state.name, Database::Purpose::Writing);
    state.requireHold();
    if (!holdsBytes(state.path)) {
        state.revision = "";
        return {};
    }
    return state.load(choose);
}

Project readProject(const std::filesystem::path& path, const RunChooser& choose,
                    OutlineBlobs blobs) {
    const std::scoped_lock lock(storeMutex);
    const std::filesystem::path resolved = resolvedPath(path);
    Database database = openForReading(resolved, path.string());
    const StoredParts parts = listParts(database);
    return projectFromParts(openParts(database, parts, resolved.parent_path()), choose, blobs);
}

} // namespace tightrope
