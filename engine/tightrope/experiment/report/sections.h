#pragma once

#include <tightrope/experiment/project/project.h>
#include <tightrope/io/documents/html_page.h>

/// What the reports of runs and of experiments share.
namespace tightrope {

/// `examplesDigest` is a record's, or empty.
void addDataSection(HtmlPage& page, const ProjectDataset& dataset,
                    const std::string& examplesDigest);
/// Those in `swept` are listed with their values.
void addOptionsSection(HtmlPage& page, const RunSpec& spec,
                       const std::vector<SweptOption>& swept = {});
/// Its formula, terms, inputs and conditions, under `summary`.
void addBoundFold(HtmlPage& page, const BoundReport& bound, const std::string& summary);
void addCommandSection(HtmlPage& page, const std::string& command);

} // namespace tightrope
