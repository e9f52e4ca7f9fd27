#include <tightrope/experiment/project/project_data.h>

#include <tightrope/core/words.h>
#include <tightrope/experiment/project/text_by_digest.h>
#include <tightrope/experiment/run/resolve.h>
#include <tightrope/io/any_file.h>
#include <tightrope/io/data/reading.h>
#include <tightrope/io/formats.h>
#include <tightrope/io/text/compression.h>
#include <tightrope/structured/synthetic.h>

#include <algorithm>
#include <utility>

namespace tightrope {
namespace {

void requireLabels(const LoadedData& loaded, bool isTest) {
    const auto isLabelled = [](const Example& example) {
        return !example.labels.empty() || !example.heads.empty();
    };
    if (std::ranges::any_of(loaded.data.examples, isLabelled)) {
        return;
    }
    throw Error(loaded.data.name, 0,
                isTest ? "the test data has none of the training data's labels"
                : isTable(loaded.schema.format)
                    ? "nothing says which columns are labels; name them with --labels N for the "
                      "first N, --labels=-N for the last N, or --labels FILE.xml"
                    : "no example has a label, so there is nothing to learn from");
}

std::shared_ptr<const Dataset> keep(LoadedData& loaded, DataReference& reference,
                                    std::vector<std::string>& warnings) {
    reference = {std::filesystem::absolute(loaded.data.name).lexically_normal(), loaded.digest};
    warnings.insert(warnings.end(), loaded.warnings.begin(), loaded.warnings.end());
    return std::make_shared<const Dataset>(std::move(loaded.data));
}

ImportedData importGenerated(ImportedData imported, const std::string& test, const RunSpec& spec,
                             const RunControl& control) {
    if (!test.empty()) {
        throw Error("generated data comes with a test set of its own, so it takes no other");
    }
    imported.data = loadRunData(imported.entry, spec, control);
    return imported;
}

/// The text of `file`, if it is the text that the reference was made from.
std::optional<std::string> referredText(const std::filesystem::path& file,
                                        const DataReference& reference, const std::string& encoding,
                                        const RunControl& control) {
    return textWithDigest(file.string(),
                          decompressed(file.string(), readBytes(file, control), control),
                          reference.digest, encoding, control);
}

/// The text that the reference was made from, if its file still holds that.
std::optional<std::string> presentText(const DataReference& reference, const std::string& encoding,
                                       const RunControl& control) {
    // A project may name any path, and a pipe or a device could be read for ever.
    if (std::error_code absent; !is_regular_file(reference.path, absent)) {
        return std::nullopt;
    }
    try {
        return referredText(reference.path, reference, encoding, control);
    } catch (const ReadingStopped&) {
        throw;
    } catch (const Error&) {
        return std::nullopt;
    }
}

/// Empty for an empty reference. Throws Error, saying what became of the file, if it is not there.
std::string requiredText(const DataReference& reference, const std::string& encoding,
                         const RunControl& control) {
    if (auto text =
            reference.path.empty() ? std::string() : presentText(reference, encoding, control)) {
        return std::move(*text);
    }
    std::error_code absent;
    const std::filesystem::file_status file = status(reference.path, absent);
    throw Error(reference.path.string(), 0,
                is_other(file)
                    ? "a project reads its data again and again, which a pipe cannot give; "
                      "save the data to a file, and name or relink that"
                : is_regular_file(file)
                    ? "this file has changed since it was added to the project; relink the "
                      "original, or import this one as new data"
                    : "the project's data is missing from here; relink it to where it has gone");
}

std::shared_ptr<const Dataset> parsed(const std::filesystem::path& file, std::string text,
                                      const DataSchema& schema, const RunControl& control) {
    Source source(file, std::move(text), control);
    return std::make_shared<const Dataset>(readRequested(source, {.training = &schema}).data);
}

/// Older readers left out columns of dates, and ARFF's strings, without being asked.
bool ignoresTheSameColumns(const DataSchema& older, const DataSchema& latest) {
    const auto isIn = [](const std::vector<std::string>& names, const std::string& name) {
        return std::ranges::find(names, name) != names.end();
    };
    const auto wasIgnored = [&](const std::string& name) {
        return isIn(older.ignoredColumns, name) || isIn(latest.table.identifierColumns, name);
    };
    const auto isIgnored = [&](const std::string& name) {
        return isIn(latest.ignoredColumns, name) || latest.table.dateOrders.contains(name) ||
               (latest.format == "arff" && isIn(latest.nominalColumns, name));
    };
    return std::ranges::all_of(latest.ignoredColumns, wasIgnored) &&
           std::ranges::all_of(older.ignoredColumns, isIgnored);
}

bool isOlderReading(const ProjectDataset& known, const ProjectDataset& entry) {
    const DataSchema& older = known.schema;
    const DataSchema& latest = entry.schema;
    if (older.readerRevision >= latest.readerRevision || older.format != latest.format ||
        known.train.digest != entry.train.digest || known.test.digest != entry.test.digest) {
        return false;
    }
    if (isTable(latest.format)) {
        return older.labelNames == latest.labelNames && ignoresTheSameColumns(older, latest);
    }
    // Older readers took a CoNLL file's first column for the word, and its last for the label.
    return latest.wordColumn <= 1 && !latest.documents &&
           (latest.labelColumn == 0 || latest.labelColumn == latest.columns);
}

} // namespace

ImportedData importData(const std::string& train, const std::string& test,
                        const DataOptions& options, const RunSpec& spec,
                        const RunControl& control) {
    if (train.starts_with(syntheticPrefix)) {
        const std::string name = train.substr(syntheticPrefix.size());
        if (name.empty()) {
            throw Error("synthetic: needs a name, such as synthetic:planted-clique");
        }
        return importGenerated({.entry = {.name = name, .synthetic = name}}, test, spec, control);
    }
    auto loaded = readModelOrData(train, options, control);
    if (LoadedModel* model = std::get_if<LoadedModel>(&loaded)) {
        return importGenerated(
            {.entry = {.name = plainName(train),
                       .synthetic = "drawn-graph",
                       .graph = std::make_shared<const FactorGraph>(std::move(model->graph))},
             .warnings = std::move(model->warnings)},
            test, spec, control);
    }
    ImportedData imported;
    ProjectDataset& entry = imported.entry;
    auto& training = std::get<LoadedData>(loaded);
    requireLabels(training, false);
    if (options.documents && !training.schema.documents) {
        throw Error(train, 0,
                    "--documents needs CoNLL columns with a -DOCSTART- line before each document");
    }
    entry.name = plainName(train);
    entry.schema = training.schema;
    imported.data.train = keep(training, entry.train, imported.warnings);
    if (!test.empty()) {
        if (!options.testEncoding.empty()) {
            if (!options.encoding.empty()) {
                throw Error("--test-encoding is for training data in UTF-8; give it or --encoding");
            }
            // A file is found again by its digest, so this cannot garble the UTF-8 training data.
            entry.schema.encoding = options.testEncoding;
            entry.schema.encodingIsOfTestAlone = true;
        }
        LoadedData held = readDatasetLike(test, entry.schema, control);
        requireLabels(held, true);
        imported.data.test = keep(held, entry.test, imported.warnings);
    }
    return imported;
}

bool sameData(const ProjectDataset& a, const ProjectDataset& b) {
    return a.train.digest == b.train.digest && a.test.digest == b.test.digest &&
           a.schema == b.schema && a.synthetic == b.synthetic &&
           (a.graph == b.graph || (a.graph && b.graph && *a.graph == *b.graph));
}

ItemId addOrRelink(Project& project, ProjectDataset entry) {
    const std::vector<ItemId> readings = relinkReadings(project, entry);
    const bool known = !readings.empty() && sameData(*project.dataset(readings[0]), entry);
    return known ? readings[0] : project.add(std::move(entry));
}

std::vector<ItemId> relinkReadings(Project& project, const ProjectDataset& entry) {
    std::vector<ItemId> readings;
    for (ProjectDataset& known : project.datasets) {
        if (sameData(known, entry) || isOlderReading(known, entry)) {
            known.train = entry.train;
            known.test = entry.test;
            readings.push_back(known.id);
        }
    }
    std::ranges::stable_partition(readings,
                                  [&](ItemId id) { return sameData(*project.dataset(id), entry); });
    return readings;
}

RunData loadRunData(const ProjectDataset& dataset, const RunSpec& spec, const RunControl& control) {
    if (!dataset.synthetic.empty()) {
        return generateData(dataset.synthetic, {spec.examples, spec.seed, dataset.graph}, control);
    }
    // Both digests come first, so that a changed test file is reported without a long wait.
    const DataSchema& schema = dataset.schema;
    std::string train = requiredText(dataset.train, schema.encoding, control);
    std::string test = requiredText(dataset.test, schema.encoding, control);
    return {parsed(dataset.train.path, std::move(train), schema, control),
            dataset.test.path.empty()
                ? nullptr
                : parsed(dataset.test.path, std::move(test), schema, control)};
}

std::shared_ptr<const Dataset> loadIfPresent(const DataReference& reference,
                                             const DataSchema& schema, const RunControl& control) {
    auto text = presentText(reference, schema.encoding, control);
    return text ? parsed(reference.path, std::move(*text), schema, control) : nullptr;
}

LoadedData loadNewData(const Project& project, const ProjectRun& run, const NewData& wanted,
                       const RunControl& control) {
    const ProjectDataset& dataset = *project.dataset(run.dataset);
    if (!wanted.source.starts_with(syntheticPrefix)) {
        if (wanted.examples) {
            throw Error("a number of examples is only for synthetic:NAME");
        }
        DataSchema schema = dataset.schema;
        schema.readerRevision = latestReaderRevision; // Only the run's own files need an older one.
        NewDataRequest request{schema, wanted.options, wanted.labels, wanted.isPlainText};
        if (trainsParser(run.record->spec)) {
            request.treebank = [&] {
                return loadIfPresent(dataset.train, dataset.schema, control);
            };
        }
        if (!wanted.typed.empty()) {
            return readTypedText(wanted.typed, request, control);
        }
        return dataset.synthetic.empty() || wanted.isPlainText
                   ? readNewData(wanted.source, request, control)
                   : readDataset(wanted.source, wanted.options, control);
    }
    if (wanted.source != dataset.source()) {
        throw Error("the run " + inQuotes(run.name) + " was not trained on " + wanted.source);
    }
    // Sample 0 is the one that training saw.
    const SyntheticOptions options{wanted.examples, run.record->spec.seed, dataset.graph,
                                   std::max<std::uint64_t>(wanted.seed + 1, 1)};
    return {.data = *generateData(dataset.synthetic, options, control).test};
}

void requireData(const Project& project, const std::vector<ItemId>& runs,
                 const RunControl& control) {
    std::set<ItemId> checked;
    for (const ItemId run : runs) {
        if (const ProjectDataset& dataset = *project.dataset(project.run(run)->dataset);
            checked.insert(dataset.id).second) {
            requiredText(dataset.train, dataset.schema.encoding, control);
            requiredText(dataset.test, dataset.schema.encoding, control);
        }
    }
}

DataState checkData(const DataReference& reference, const std::string& encoding,
                    const RunControl& control) {
    if (reference.path.empty() || presentText(reference, encoding, control)) {
        return DataState::Present;
    }
    std::error_code absent;
    return is_regular_file(reference.path, absent) ? DataState::Changed : DataState::Missing;
}

bool relink(ProjectDataset& dataset, const std::filesystem::path& file, const RunControl& control) {
    bool found = false;
    for (DataReference* reference : {&dataset.train, &dataset.test}) {
        if (!reference->digest.empty() &&
            referredText(file, *reference, dataset.schema.encoding, control)) {
            reference->path = absolute(file).lexically_normal();
            found = true;
        }
    }
    return found;
}

void relink(Project& project, const std::filesystem::path& file, const RunControl& control) {
    const auto takes = [&](ProjectDataset& dataset) { return relink(dataset, file, control); };
    if (std::ranges::count_if(project.datasets, takes) == 0) {
        throw Error(file.string(), 0, "this is none of the data that the project was made with");
    }
}

} // namespace tightrope
