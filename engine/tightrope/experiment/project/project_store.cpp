#include <tightrope/experiment/project/project_store.h>

#include <tightrope/experiment/project/database.h>
#include <tightrope/experiment/project/format_1.h>
#include <tightrope/experiment/project/parts.h>
#include <tightrope/io/text/digest.h>
#include <tightrope/io/text/file_hold.h>
#include <tightrope/io/text/output_file.h>
#include <tightrope/io/text/project_mark.h>

#include <fmt/format.h>

#include <mutex>

namespace tightrope {

struct StoredPart {
    std::string digest;
    std::weak_ptr<const void> source;
};
using StoredParts = std::map<PartKey, StoredPart>;

namespace {

constexpr int projectVersion = 2;
constexpr std::size_t chunkBytes = std::size_t{64} << 20; // SQLite refuses a value over 1 GB.
constexpr std::string_view partsTable =
    "CREATE TABLE parts (item INTEGER NOT NULL, name TEXT NOT NULL, chunk INTEGER NOT NULL, "
    "digest TEXT NOT NULL, content NOT NULL, PRIMARY KEY (item, name, chunk))";
constexpr std::string_view revisionTable = "CREATE TABLE revision (digest TEXT NOT NULL)";

/// One for all stores: closing any descriptor of a file drops SQLite's locks on it.
std::mutex storeMutex;

std::string revisionOf(const StoredParts& parts) {
    std::string listing;
    for (const auto& [key, part] : parts) {
        listing.append(std::to_string(key.first)).append(key.second).append(part.digest);
    }
    return digestOfBytes(listing);
}

/// Returns the version of its format.
int checkProjectHeader(Database& database, const std::string& file) {
    if (database.value("PRAGMA application_id") != std::to_string(projectApplicationId)) {
        throw Error(file, 0, "this is not a Tightrope project");
    }
    const int version = std::stoi(database.value("PRAGMA user_version"));
    if (version < 1 || version > projectVersion) {
        throw Error(file, 0,
                    fmt::format("the project has format version {}, and this Tightrope reads "
                                "versions up to {}; open it with a newer one",
                                version, projectVersion));
    }
    for (const auto& [name, sql] : {std::pair{"parts", partsTable}, {"revision", revisionTable}}) {
        if (database.value(fmt::format("SELECT sql FROM sqlite_schema WHERE name = '{}'", name)) !=
            sql) {
            throw Error(file, 0, "the project is damaged: its tables are not as they should be");
        }
    }
    return version;
}

/// Brings the rows from `before` to the project, and returns what they then hold.
StoredParts writeParts(Database& database, const Project& project,
                       const std::filesystem::path& folder, const StoredParts& before) {
    Database::Statement erase(database, "DELETE FROM parts WHERE item = ? AND name = ?");
    Database::Statement insert(database, "INSERT INTO parts VALUES (?, ?, ?, ?, ?)");
    StoredParts after;
    forEachPart(project, folder, [&](PartKey key, const auto& source, const auto& encode) {
        const auto old = before.find(key);
        if (source && old != before.end() && old->second.source.lock() == source) {
            after.insert(*old);
            return;
        }
        const std::string content = encode();
        const std::string digest = digestOfBytes(content);
        if (old == before.end() || old->second.digest != digest) {
            erase.bind(key.first).bindText(key.second).step();
            for (std::size_t chunk = 0; chunk * chunkBytes <= content.size(); ++chunk) {
                const auto piece = std::string_view(content).substr(chunk * chunkBytes, chunkBytes);
                insert.bind(key.first)
                    .bindText(key.second)
                    .bind(static_cast<std::int64_t>(chunk))
                    .bindText(digest);
                (key.second.ends_with(".json") ? insert.bindText(piece) : insert.bindBlob(piece))
                    .step();
            }
        }
        after.emplace(std::move(key), StoredPart{digest, source});
    });
    for (const auto& [key, part] : before) {
        if (!after.contains(key)) {
            erase.bind(key.first).bindText(key.second).step();
        }
    }
    if (const std::string revision = revisionOf(after); revision != revisionOf(before)) {
        database.execute(fmt::format("UPDATE revision SET digest = '{}'; PRAGMA user_version = {}",
                                     revision, projectVersion));
    }
    return after;
}

bool holdsBytes(const std::filesystem::path& path) {
    std::error_code absent;
    return file_size(path, absent) > 0 && !absent;
}

} // namespace

struct ProjectStore::State {
    std::filesystem::path path;
    std::string name;                    ///< As given, for messages.
    std::optional<std::string> revision; ///< As last loaded or saved; empty if there was no file.
    StoredParts parts;
    FileHold hold;

    void requireHold() {
        if (!hold.acquire(path)) {
            throw ProjectConflict(name, 0, "another process is working on this project",
                                  Error::Kind::Failure);
        }
    }

    void saveChanges(const Project& project) {
        PendingFile::clearAbandoned(path);
        Database database(path, name, Database::Purpose::Writing);
        database.execute("BEGIN IMMEDIATE");
        checkProjectHeader(database, name);
        if (database.value("SELECT digest FROM revision") != revision) {
            throw ProjectConflict(name, 0, "another process has changed this project",
                                  Error::Kind::Failure);
        }
        StoredParts written = writeParts(database, project, path.parent_path(), parts);
        database.execute("COMMIT");
        parts = std::move(written);
        revision = revisionOf(parts);
    }

    void saveWhole(const Project& project) {
        PendingFile file(path);
        StoredParts written;
        {
            // Nobody sees this file until it is complete, so it needs no journal on disk.
            Database database(file.path(), name, Database::Purpose::Writing);
            database.execute(
                fmt::format("PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = MEMORY; PRAGMA "
                            "synchronous = OFF; "
                            "BEGIN; PRAGMA application_id = {}; PRAGMA user_version = {}; {}; {}; "
                            "INSERT INTO revision VALUES ('')",
                            projectApplicationId, projectVersion, partsTable, revisionTable));
            written = writeParts(database, project, path.parent_path(), {});
            database.execute("COMMIT");
        }
        settleJournal();
        file.replaceTarget();
        parts = std::move(written);
        revision = revisionOf(parts);
        hold.acquire(path);
    }

    /// A journal that a killed save left would be played back into the file that comes next.
    void settleJournal() const {
        const std::filesystem::path journal = path.string() + "-journal";
        std::error_code absent;
        if (exists(journal, absent)) {
            storedRevision();
            remove(journal, absent);
        }
    }

    /// Empty if there is no project that can be read.
    std::string storedRevision() const {
        try {
            if (!holdsBytes(path)) {
                return {};
            }
            Database database(path, name, Database::Purpose::Reading);
            checkProjectHeader(database, name);
            return database.value("SELECT digest FROM revision");
        } catch (const Error&) {
            return {};
        }
    }
};

ProjectStore::ProjectStore(const std::filesystem::path& path) : state_(std::make_unique<State>()) {
    std::error_code unresolved;
    const auto whole = absolute(path, unresolved);
    const auto resolved = weakly_canonical(whole, unresolved);
    state_->path = unresolved ? whole : resolved;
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
    const std::string& name = state_->name;
    if (std::error_code problem; !is_regular_file(path(), problem)) {
        throw Error(name, 0,
                    "cannot read the project: " +
                        (problem ? problem.message() : "it is not a file"));
    }
    Database database(path(), name, Database::Purpose::Reading);
    database.execute("BEGIN");
    const int version = checkProjectHeader(database, name);
    std::map<PartKey, std::string> contents;
    StoredParts parts;
    Database::Statement rows(
        database, "SELECT item, name, digest, content FROM parts ORDER BY item, name, chunk");
    while (rows.step()) {
        const PartKey key(rows.integer(0), rows.bytes(1));
        parts[key].digest = rows.bytes(2);
        contents[key] += rows.bytes(3);
    }
    const std::string revision = database.value("SELECT digest FROM revision");
    database.execute("COMMIT");
    Project project;
    try {
        for (const auto& [key, content] : contents) {
            if (digestOfBytes(content) != parts[key].digest) {
                throw Error(
                    fmt::format("{} of item {} does not match its digest", key.second, key.first));
            }
        }
        if (revision != revisionOf(parts)) {
            throw Error("parts have been added or lost");
        }
        if (version == 1) {
            migrateFormat1(contents);
        }
        project = projectFromParts(std::move(contents), path().parent_path());
        if (version == 1) {
            migrateFormat1Runs(project);
        }
    } catch (const NewerProject& error) {
        throw Error(name, 0, error.cause());
    } catch (const Error& error) {
        throw Error(name, 0, "the project is damaged: " + error.cause());
    }
    // The next save compares every part of a migrated project, and so rewrites the old ones.
    if (version == projectVersion) {
        forEachPart(project, path().parent_path(),
                    [&](const PartKey& key, const auto& source, const auto&) {
                        if (const auto stored = parts.find(key); stored != parts.end()) {
                            stored->second.source = source;
                        }
                    });
    }
    state_->parts = std::move(parts);
    state_->revision = revision;
    return project;
}

void ProjectStore::save(const Project& project) {
    const std::scoped_lock lock(storeMutex);
    state_->requireHold();
    if (state_->revision && holdsBytes(path())) {
        state_->saveChanges(project);
    } else {
        state_->saveWhole(project);
    }
}

void ProjectStore::overwrite(const Project& project) {
    const std::scoped_lock lock(storeMutex);
    state_->requireHold();
    state_->saveWhole(project);
}

bool ProjectStore::tryHold() {
    const std::scoped_lock lock(storeMutex);
    return state_->hold.acquire(path());
}

bool ProjectStore::changedElsewhere() const {
    const std::scoped_lock lock(storeMutex);
    return state_->revision && state_->storedRevision() != state_->revision;
}

Project loadForWriting(ProjectStore& store) {
    {
        const std::scoped_lock lock(storeMutex);
        store.state_->requireHold();
        if (!holdsBytes(store.path())) {
            store.state_->revision = "";
            return {};
        }
    }
    return store.load();
}

} // namespace tightrope
