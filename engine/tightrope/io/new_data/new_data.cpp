#include <tightrope/io/new_data/new_data.h>

#include <tightrope/core/words.h>
#include <tightrope/io/data/reading.h>
#include <tightrope/io/new_data/plain_text.h>
#include <tightrope/io/text/compression.h>

namespace tightrope {
namespace {

LoadedData readAsInTraining(Source& source, const NewDataRequest& request, bool readsLabels) {
    DataRequest columns{.options = request.options, .training = &request.training};
    columns.options.readsLabels = readsLabels;
    columns.options.needsEveryLabel = false;
    LoadedData loaded = readRequested(source, columns);
    if (readsLabels && !request.training.table.listColumn.empty()) {
        loaded.data.unlistedLabelsAreOff = true;
    }
    return loaded;
}

} // namespace

LoadedData readNewData(const std::filesystem::path& path, const NewDataRequest& request,
                       const RunControl& control) {
    std::string bytes = decompressed(path.string(), readBytes(path, control), control);
    const std::string encoding = encodingLike(bytes, request.training, request.options);
    Source source(path, std::move(bytes), control, encoding);
    if (request.isPlainText) {
        return readPlainText(source, request);
    }
    try {
        return readAsInTraining(source, request, request.labels != LabelReading::PassedOver);
    } catch (const ReadingStopped&) {
        throw;
    } catch (const Error& refusal) {
        // A pipe cannot be read again, and the first reading's warnings no longer apply.
        Source again(path, std::string(source.text()), control);
        if (mayBePlainText(again, request)) {
            again.warn({}, "this is not in columns, so it is read as plain text, with a sentence "
                           "on each line");
            return readPlainText(again, request);
        }
        if (request.labels != LabelReading::ReadIfSound || !isTable(request.training.format)) {
            throw;
        }
        LoadedData loaded = readAsInTraining(again, request, false);
        loaded.warnings.push_back(std::string(refusal.what()) +
                                  "; the labels are passed over, so there are no figures");
        return loaded;
    }
}

LoadedData readTypedText(std::string text, const NewDataRequest& request,
                         const RunControl& control) {
    if (trimmed(text).empty()) {
        throw Error("the typed text has no words");
    }
    Source source("the typed text", std::move(text), control);
    return readPlainText(source, request);
}

bool takesPlainText(const DataSchema& training) {
    return training.format.starts_with("conll");
}

} // namespace tightrope
