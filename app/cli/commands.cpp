#include "app/cli/command.h"

namespace tightrope::cli {

// Each is defined in the file of its name.
CommandEntry boundCommand();
CommandEntry certifyCommand();
CommandEntry checkCommand();
CommandEntry convertCommand();
CommandEntry exportCommand();
CommandEntry generateCommand();
CommandEntry infoCommand();
CommandEntry mergeCommand();
CommandEntry predictCommand();
CommandEntry reportCommand();
CommandEntry reproduceCommand();
CommandEntry runCommand();
CommandEntry scoreCommand();
CommandEntry solveCommand();
CommandEntry surveyCommand();
CommandEntry trainCommand();

const std::vector<CommandEntry>& commands() {
    static const std::vector<CommandEntry> all{
        boundCommand(),   certifyCommand(),  checkCommand(),     convertCommand(),
        exportCommand(),  generateCommand(), infoCommand(),      mergeCommand(),
        predictCommand(), reportCommand(),   reproduceCommand(), runCommand(),
        scoreCommand(),   solveCommand(),    surveyCommand(),    trainCommand()};
    return all;
}

} // namespace tightrope::cli
