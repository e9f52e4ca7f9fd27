#pragma once

#include <nlohmann/json.hpp>

#include <string>
#include <vector>

namespace tightrope::test {

struct CommandResult {
    int status = -1; ///< -1 if the program crashed or did not end.
    std::string out;
    std::string err;

    /// Standard output, which must be exactly one JSON value.
    nlohmann::json json() const { return nlohmann::json::parse(out); }
};

CommandResult runProgram(const std::string& program, const std::vector<std::string>& arguments);
/// Runs the built command line.
CommandResult runTightrope(const std::vector<std::string>& arguments);

} // namespace tightrope::test
