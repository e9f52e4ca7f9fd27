#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tightrope {

class FactorGraph;
class Source;
struct Cluster;
struct DataRequest;
struct Dataset;
struct LoadedData;
struct Predictions;
struct RunControl;

enum class FileKind { Unknown, Model, Evidence, Dataset, Project };

struct Written {
    std::string text;
    std::vector<std::string> warnings;
};

/// One file format. What it cannot do is null.
struct Format {
    std::string_view name;
    std::string_view title; ///< For menus.
    FileKind kind = FileKind::Model;
    std::vector<std::string_view> extensions; ///< In lower case with the dot, the usual one first.
    bool table = false;                       ///< Whether DataOptions choose among its columns.
    /// Whether the start of a file is plainly in this format, for when its name does not say.
    bool (*recognises)(std::string_view start) = nullptr;

    FactorGraph (*readModel)(Source&) = nullptr;
    Written (*writeModel)(const FactorGraph&, const RunControl&) = nullptr;
    Written (*writeTightened)(const FactorGraph&, std::span<const Cluster>,
                              const RunControl&) = nullptr;
    bool takesEvidence = true; ///< As extra factors, which a Bayesian network has no room for.
    LoadedData (*readData)(Source&, const DataRequest&) = nullptr;
    Written (*writeData)(const Dataset&, const RunControl&) = nullptr;
    /// For data that was read in this format.
    std::string (*writePredictions)(const LoadedData&, const Predictions&) = nullptr;

    bool reads() const { return readModel != nullptr || readData != nullptr; }
    bool writes() const { return writeModel != nullptr || writeData != nullptr; }
};

std::span<const Format> formats();
/// Null if there is none.
const Format* findFormat(std::string_view name);
const Format* formatByExtension(const std::filesystem::path& path);

bool isTable(std::string_view format);

inline constexpr std::string_view projectExtension = ".tightrope";

/// Looks at the name and, unless it is a pipe, the first few kilobytes. Throws Error if the file
/// cannot be read.
FileKind kindOfFile(const std::filesystem::path& path);

/// "data/a.uai" for "data/a.uai.xz"; any other path is unchanged.
std::filesystem::path withoutCompression(const std::filesystem::path& path);

/// "yeast-train" for "data/yeast-train.arff.gz".
std::string plainName(const std::filesystem::path& path);

/// The usual extension of each format that can be read, with commas between.
std::string extensionsToRead(FileKind kind);

/// These throw Error, listing the formats that would do. `likely` names the format to assume
/// if the file's name does not say. To read, an Unknown kind takes any.
const Format& formatToRead(const Source& source, FileKind kind, std::string_view likely = {});
const Format& formatToWrite(const std::filesystem::path& path, FileKind kind);

} // namespace tightrope
