#pragma once

#include <tightrope/core/error.h>
#include <tightrope/experiment/project/project.h>

#include <functional>

/// A project as the pieces that are stored, and rewritten, one by one. docs/projects.md lists them.
namespace tightrope {

/// The item, or 0 for the project itself, and a name. Names that end in ".json" hold text.
using PartKey = std::pair<ItemId, std::string>;

/// `source` is the constant object that the part is made from alone, or null. While it stays the
/// same object the part has not changed, and need not be encoded to find that out.
using PartVisitor = std::function<void(PartKey key, const std::shared_ptr<const void>& source,
                                       const std::function<std::string()>& encode)>;

/// Paths of data are made relative to `folder`.
void forEachPart(const Project& project, const std::filesystem::path& folder,
                 const PartVisitor& visit);

/// The parts are sound, but hold a setting that this release does not know.
class NewerProject : public Error {
public:
    explicit NewerProject(const std::string& setting)
        : Error("the project uses " + setting +
                ", which this Tightrope does not know; open it with a newer one") {}
};

/// Checks all that the rest of the program relies on, and throws Error without a place.
/// Parts and keys that it does not know are passed over.
Project projectFromParts(std::map<PartKey, std::string> parts, const std::filesystem::path& folder);

} // namespace tightrope
