#pragma once

#include <tightrope/experiment/project/project_store.h>

#include <functional>

/// A project as the pieces that are stored, and rewritten, one by one. docs/projects.md lists them.
namespace tightrope {

/// The item, or 0 for the project itself, and a name.
using PartKey = std::pair<ItemId, std::string>;

/// `source` is the constant object that the part is made from alone, or null. While it stays the
/// same object the part has not changed, and need not be encoded to find that out.
using PartVisitor = std::function<void(PartKey key, const std::shared_ptr<const void>& source,
                                       const std::function<std::string()>& encode)>;

/// Paths of data are made relative to `folder`.
void forEachPart(const Project& project, const std::filesystem::path& folder,
                 const PartVisitor& visit);

/// The parts of one file, each read only when it is asked for.
struct PartSource {
    std::string file; ///< For messages.
    std::filesystem::path folder;
    std::set<PartKey> keys;
    std::function<std::string(const PartKey& key)> read;
    /// If set, a last step of migration, on the project that the parts gave. Runs may be outlines.
    void (*upgrade)(Project& project) = nullptr;
};

/// Checks all that the rest of the program relies on. It refuses a part or a field that it does not
/// know, since going on without it could change a result, and the next save would lose it.
/// Without `choose`, every run is whole.
Project projectFromParts(const PartSource& parts, const RunChooser& choose = {},
                         OutlineBlobs blobs = OutlineBlobs::Load);

Error damagedProject(const std::string& file, const std::string& cause);

} // namespace tightrope
