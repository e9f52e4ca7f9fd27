#pragma once

#include <tightrope/experiment/project/project.h>

/// The plain fields that a project stores, each listed once for both writing and reading.
///
/// To store a new one, add a line here. Its type may be bool, a
/// number, a string, or a vector, pair or map of those; store an enum by its name. A project that
/// lacks the field leaves it at its struct's default. Where projects of format 1 need another
/// value, format_1.cpp gives it. The options of a run are stored as runOptions() lists them.
namespace tightrope {

void schemaFields(auto& schema, auto&& field) {
    field("format", schema.format);
    field("encoding", schema.encoding);
    field("encoding_is_of_test_alone", schema.encodingIsOfTestAlone);
    field("word_column", schema.wordColumn);
    field("label_column", schema.labelColumn);
    field("feature_columns", schema.featureColumns);
    field("documents", schema.documents);
    field("full_crfsuite_syntax", schema.fullCrfsuiteSyntax);
    field("keys_as_features", schema.keysAsFeatures);
    field("labels", schema.labelNames);
    field("nominal_columns", schema.nominalColumns);
    field("ignored_columns", schema.ignoredColumns);
    field("columns", schema.columns);
    field("first_index", schema.firstIndex);
    field("two_class", schema.twoClass);
    field("reader_revision", schema.readerRevision);
    field("column_names", schema.table.columnNames);
    field("has_header", schema.table.hasHeader);
    field("categories", schema.table.categories);
    field("decimal_marks", schema.table.decimalMarks);
    field("units", schema.table.units);
    field("date_orders", schema.table.dateOrders);
    field("label_values", schema.table.labelValues);
    field("labels_are_ticked", schema.table.labelsAreTicked);
    field("list_column", schema.table.listColumn);
    field("list_separator", schema.table.listSeparator);
    field("identifier_columns", schema.table.identifierColumns);
    field("kept_columns", schema.table.keptColumns);
}

void datasetFields(auto& dataset, auto&& field) {
    field("name", dataset.name);
    field("synthetic", dataset.synthetic);
    schemaFields(dataset.schema, field);
}

void modelFields(auto& model, auto&& field) {
    field("name", model.name);
    field("notes", model.notes);
    field("grid_width", model.gridWidth);
    field("form", model.form);
    field("relaxed_solver", model.solvers.relaxed);
    field("exact_solver", model.solvers.exact);
    field("time_limit", model.solvers.seconds);
    field("rounding", model.solvers.rounding);
    field("polish", model.solvers.polish);
    field("draws", model.solvers.draws);
    field("seed", model.solvers.seed);
}

void experimentFields(auto& experiment, auto&& field) {
    field("name", experiment.name);
    field("dataset", experiment.dataset);
    field("seeds", experiment.spec.seeds);
    field("folds", experiment.spec.folds);
    field("repeats", experiment.spec.repeats);
    field("earlier_sizes", experiment.spec.earlierSizes);
    field("shuffled_control", experiment.spec.shuffledControl);
}

void runFields(auto& run, auto&& field) {
    field("name", run.name);
    field("dataset", run.dataset);
    field("experiment", run.experiment);
    field("position", run.position);
}

void recordFields(auto& record, auto&& field) {
    field("data_digest", record.dataDigest);
    field("looks", record.looks);
    field("needs_every_label", record.needsEveryLabel);
}

void checkpointFields(auto& checkpoint, auto&& field) {
    field("measured", checkpoint.state.measured);
    field("provisional", checkpoint.state.provisional);
    field("interrupted", checkpoint.state.interrupted);
    field("look", checkpoint.state.look);
}

} // namespace tightrope
