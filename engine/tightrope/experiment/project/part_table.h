#pragma once

#include <tightrope/experiment/project/database.h>
#include <tightrope/experiment/project/parts.h>

/// A project's parts as the rows of its SQLite file. Every call needs an open transaction.
namespace tightrope {

struct StoredPart {
    std::string digest;
    std::weak_ptr<const void> source; ///< As in PartVisitor.
};
using StoredParts = std::map<PartKey, StoredPart>;

/// Makes an empty file a project without parts.
void createTables(Database& database);

/// Throws Error unless the file is a project that this release reads.
void checkTables(Database& database);
bool isCurrentFormat(Database& database);

/// One digest for all the parts, which changes with any of them.
std::string revisionOf(const StoredParts& parts);
std::string storedRevision(Database& database);

/// Without their contents. Throws Error if they are not those of the stored revision.
StoredParts listParts(Database& database);

/// Gives the parts in today's format, whichever the file has. It refers to its first two arguments.
PartSource openParts(Database& database, const StoredParts& parts,
                     const std::filesystem::path& folder);

/// Brings the rows from `before` to the project, and returns what they then hold.
/// The runs in `outlines` keep the parts that were never loaded.
StoredParts writeParts(Database& database, const Project& project,
                       const std::filesystem::path& folder, const StoredParts& before,
                       const std::set<ItemId>& outlines = {});

} // namespace tightrope
