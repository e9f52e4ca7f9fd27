#include <tightrope/learning/tasks/task.h>

#include <tightrope/core/catalogue.h>

#include <fmt/format.h>

#include <algorithm>

namespace tightrope {

struct TaskEntry {
    DataKind kind;
    const Task* task;
};

/// Among the tasks for one kind of data, an earlier one is preferred.
static std::span<const TaskEntry> taskCatalogue() {
    static const std::vector<TaskEntry> entries{
        {DataKind::MultiLabel, TIGHTROPE_ENTRY(const Task*, multiClassTask)},
        {DataKind::MultiLabel, TIGHTROPE_ENTRY(const Task*, multiLabelTask)},
        {DataKind::Sequences, TIGHTROPE_ENTRY(const Task*, taggingTask)},
        {DataKind::Sequences, TIGHTROPE_ENTRY(const Task*, parsingTask)},
        {DataKind::Graphs, TIGHTROPE_ENTRY(const Task*, tiedGraphsTask)},
        {DataKind::Graphs, TIGHTROPE_ENTRY(const Task*, graphsTask)},
        {DataKind::Outputs, TIGHTROPE_ENTRY(const Task*, generatedOutputsTask)},
    };
    return entries;
}

std::vector<Structure> structuresFor(const Dataset& data) {
    std::vector<Structure> structures;
    for (const auto [kind, task] : taskCatalogue()) {
        if (kind == data.kind) {
            std::ranges::copy_if(task->structuresFor(data), std::back_inserter(structures),
                                 [&](Structure structure) {
                                     return std::ranges::count(structures, structure) == 0;
                                 });
        }
    }
    return structures;
}

const Task& taskFor(const Dataset& data, std::optional<Structure> structure) {
    const auto suits = [&](Structure offered) { return structure.value_or(offered) == offered; };
    for (const auto [kind, task] : taskCatalogue()) {
        if (kind == data.kind && std::ranges::any_of(task->structuresFor(data), suits)) {
            return *task;
        }
    }
    std::vector<std::string_view> names;
    for (const Structure offered : structuresFor(data)) {
        names.push_back(structureNames[static_cast<int>(offered)]);
    }
    throw Error(fmt::format("the structure '{}' does not suit this data; choose from {}",
                            structureNames[static_cast<int>(structure.value_or(Structure::None))],
                            fmt::join(names, ", ")));
}

FeatureMap unfittedMap(const Task& task, const Dataset& train, Structure structure) {
    return {.task = std::string(task.traits.name),
            .structure = structure,
            .labelNames = train.labelNames,
            .labelValues = train.labelValues};
}

LabelScheme labelSchemeOf(const Dataset& data) {
    const Task& task = taskFor(data);
    return task.labelScheme(unfittedMap(task, data, Structure::None), data);
}

const Task& taskOf(const FeatureMap& map, const Dataset& data) {
    const auto found = std::ranges::find(
        taskCatalogue(), map.task, [](const TaskEntry& entry) { return entry.task->traits.name; });
    StateReader::require(found != taskCatalogue().end() &&
                         !(found->task->traits.hasRelaxation && map.labelNames.empty()));
    if (data.kind != found->kind) {
        throw Error(data.name, 0,
                    fmt::format("it holds {}, and the model was trained on {}",
                                data.traits().description, traitsOf(found->kind).description));
    }
    found->task->checkData(map, data);
    return *found->task;
}

} // namespace tightrope
