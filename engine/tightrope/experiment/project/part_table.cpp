#include <tightrope/experiment/project/part_table.h>

#include <tightrope/experiment/project/compression.h>
#include <tightrope/experiment/project/format_1.h>
#include <tightrope/io/text/digest.h>
#include <tightrope/io/text/project_mark.h>

#include <fmt/format.h>

namespace tightrope {
namespace {

constexpr int projectVersion = 2;
constexpr std::size_t chunkBytes = std::size_t{64} << 20; // SQLite refuses a value over 1 GB.
constexpr std::string_view partsTable =
    "CREATE TABLE parts (item INTEGER NOT NULL, name TEXT NOT NULL, chunk INTEGER NOT NULL, "
    "digest TEXT NOT NULL, content NOT NULL, PRIMARY KEY (item, name, chunk))";
constexpr std::string_view revisionTable = "CREATE TABLE revision (digest TEXT NOT NULL)";

int storedVersion(Database& database) {
    return std::stoi(database.value("PRAGMA user_version"));
}

std::string storedContent(Database& database, const StoredParts& parts, const PartKey& key) {
    Database::Statement rows(
        database, "SELECT content FROM parts WHERE item = ? AND name = ? ORDER BY chunk");
    rows.bind(key.first).bindText(key.second);
    std::string content;
    while (rows.step()) {
        content += rows.bytes(0);
    }
    if (const auto part = parts.find(key);
        part == parts.end() || part->second.digest != digestOfBytes(content)) {
        throw Error(fmt::format("{} of item {} does not match its digest", key.second, key.first));
    }
    return content;
}

} // namespace

void createTables(Database& database) {
    database.execute(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}; {}; {}; "
                                 "INSERT INTO revision VALUES ('')",
                                 projectApplicationId, projectVersion, partsTable, revisionTable));
}

void checkTables(Database& database) {
    if (database.value("PRAGMA application_id") != std::to_string(projectApplicationId)) {
        throw Error(database.name(), 0, "this is not a Tightrope project");
    }
    if (const int version = storedVersion(database); version < 1 || version > projectVersion) {
        throw Error(database.name(), 0,
                    fmt::format("the project has format version {}, and this Tightrope reads "
                                "versions up to {}; open it with a newer one",
                                version, projectVersion));
    }
    for (const auto& [name, sql] : {std::pair{"parts", partsTable}, {"revision", revisionTable}}) {
        if (database.value(fmt::format("SELECT sql FROM sqlite_schema WHERE name = '{}'", name)) !=
            sql) {
            throw damagedProject(database.name(), "its tables are not as they should be");
        }
    }
}

bool isCurrentFormat(Database& database) {
    return storedVersion(database) == projectVersion;
}

std::string revisionOf(const StoredParts& parts) {
    std::string listing;
    for (const auto& [key, part] : parts) {
        listing.append(std::to_string(key.first)).append(key.second).append(part.digest);
    }
    return digestOfBytes(listing);
}

std::string storedRevision(Database& database) {
    checkTables(database);
    return database.value("SELECT digest FROM revision");
}

StoredParts listParts(Database& database) {
    const std::string revision = storedRevision(database);
    StoredParts parts;
    for (Database::Statement rows(database, "SELECT item, name, digest FROM parts"); rows.step();) {
        parts[PartKey(rows.integer(0), rows.bytes(1))].digest = rows.bytes(2);
    }
    if (revision != revisionOf(parts)) {
        throw damagedProject(database.name(), "parts have been added or lost");
    }
    return parts;
}

PartSource openParts(Database& database, const StoredParts& parts,
                     const std::filesystem::path& folder) {
    PartSource source{.file = database.name(), .folder = folder};
    for (const auto& [key, part] : parts) {
        source.keys.insert(key);
    }
    if (!isCurrentFormat(database)) {
        source.read = [&](const PartKey& key) { return storedContent(database, parts, key); };
        return migrateFormat1(source);
    }
    source.read = [&](const PartKey& key) {
        return expandPart(storedContent(database, parts, key));
    };
    return source;
}

StoredParts writeParts(Database& database, const Project& project,
                       const std::filesystem::path& folder, const StoredParts& before,
                       const std::set<ItemId>& outlines) {
    Database::Statement erase(database, "DELETE FROM parts WHERE item = ? AND name = ?");
    Database::Statement insert(database, "INSERT INTO parts VALUES (?, ?, ?, ?, ?)");
    StoredParts after;
    forEachPart(project, folder, [&](PartKey key, const auto& source, const auto& encode) {
        const auto old = before.find(key);
        if (source && old != before.end() && old->second.source.lock() == source) {
            after.insert(*old);
            return;
        }
        const std::string content = compressPart(encode());
        const std::string digest = digestOfBytes(content);
        if (old == before.end() || old->second.digest != digest) {
            erase.bind(key.first).bindText(key.second).step();
            for (std::size_t chunk = 0; chunk * chunkBytes < content.size(); ++chunk) {
                insert.bind(key.first)
                    .bindText(key.second)
                    .bind(static_cast<std::int64_t>(chunk))
                    .bindText(digest)
                    .bindBlob(std::string_view(content).substr(chunk * chunkBytes, chunkBytes))
                    .step();
            }
        }
        after.emplace(std::move(key), StoredPart{digest, source});
    });
    for (const auto& [key, part] : before) {
        if (outlines.contains(key.first)) {
            after.emplace(key, part);
        } else if (!after.contains(key)) {
            erase.bind(key.first).bindText(key.second).step();
        }
    }
    if (const std::string revision = revisionOf(after); revision != revisionOf(before)) {
        database.execute(fmt::format("UPDATE revision SET digest = '{}'; PRAGMA user_version = {}",
                                     revision, projectVersion));
    }
    return after;
}

} // namespace tightrope
