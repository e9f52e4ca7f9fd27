#include <tightrope/experiment/report/sections.h>

#include <tightrope/core/version.h>
#include <tightrope/experiment/run/run_options.h>

#include <fmt/format.h>

#include <algorithm>

namespace tightrope {

void addDataSection(HtmlPage& page, const ProjectDataset& dataset,
                    const std::string& examplesDigest) {
    TextTable table;
    if (!dataset.synthetic.empty()) {
        table.rows.push_back({"Generated", dataset.source()});
    }
    for (const auto& [role, file] :
         {std::pair("Training file", &dataset.train), std::pair("Test file", &dataset.test)}) {
        if (!file->path.empty()) {
            table.rows.push_back({role, file->path.filename().string()});
            table.rows.push_back({"Digest of its text", file->digest});
        }
    }
    if (!examplesDigest.empty()) {
        table.rows.push_back({"Digest of the examples as read", examplesDigest});
    }
    page.heading("Data");
    page.table(table);
}

void addOptionsSection(HtmlPage& page, const RunSpec& spec, const std::vector<SweptOption>& swept) {
    TextTable set{.headings = {"Option", "Value", "Meaning"}};
    TextTable rest = set;
    for (const RunOption& option : runOptions()) {
        const auto sweep = std::ranges::find(swept, option.name, &SweptOption::name);
        const std::string value = sweep != swept.end()
                                      ? fmt::format("{}", fmt::join(sweep->values, ", "))
                                      : option.get(spec);
        (value != option.get({}) ? set : rest).rows.push_back({option.name, value, option.help});
    }
    page.heading("Options");
    page.table(set);
    page.beginFold("Options left at their defaults");
    page.table(rest);
    page.endFold();
}

void addBoundFold(HtmlPage& page, const BoundReport& bound, const std::string& summary) {
    const auto listed = [](const std::vector<BoundTerm>& terms) {
        std::vector<std::string> texts;
        texts.reserve(terms.size());
        for (const BoundTerm& term : terms) {
            texts.push_back(fmt::format("{}: {:.6g}", term.label, term.value));
        }
        return fmt::format("{}", fmt::join(texts, "; "));
    };
    TextTable table{.rows = {{"Bounds", bound.quantity},
                             {"Formula", bound.formula},
                             {"Terms", listed(bound.terms)},
                             {"Inputs", listed(bound.inputs)}}};
    if (!bound.remark.empty()) {
        table.rows.push_back({"Remark", bound.remark});
    }
    for (const BoundCondition& condition : bound.conditions) {
        table.rows.push_back(
            {condition.met() ? "Provided that" : "Not met",
             condition.requirement + (condition.met() ? "" : "; but " + condition.failure)});
    }
    page.beginFold(summary, bound.guarantee() && !bound.vacuous());
    page.table(table);
    page.endFold();
}

void addCommandSection(HtmlPage& page, const std::string& command) {
    page.heading("To repeat it");
    page.command(command);
    page.paragraph(
        fmt::format("Written by Tightrope {}. With the same version and data, the command "
                    "gives the same figures on any number of threads, times aside. Bounds also "
                    "depend on which data the project's other runs have used.",
                    version()));
}

} // namespace tightrope
