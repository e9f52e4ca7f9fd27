#include <tightrope/io/proof_files.h>

#include <tightrope/io/text/compression.h>
#include <tightrope/io/text/output_file.h>
#include <tightrope/io/text/project_mark.h>

#include <fstream>

namespace tightrope {

void checkProofFileName(const std::filesystem::path& path) {
    if (hasCompressedName(path)) {
        throw Error(path.string(), 0, "a proof is written as plain text; compress it afterwards");
    }
    if (std::error_code missing; path == "/dev/stdout" || is_other(status(path, missing))) {
        throw Error(path.string(), 0,
                    "a proof needs a regular file, since attempts that fail are taken back");
    }
    refuseToReplaceProject(path);
}

WrittenProof writeProofFile(const std::filesystem::path& path, const FactorGraph& graph,
                            const Problem& problem, const Analysis& analysis, const WarmStart& warm,
                            const RunControl& control) {
    checkProofFileName(path);
    PendingFile file(path);
    try {
        const WrittenProof written =
            writeProof(graph, problem, analysis, warm, file.path(), control);
        file.replaceTarget();
        return written;
    } catch (const Error& error) {
        throw Error(path.string(), 0, error.cause(), error.kind());
    }
}

void copyProofFile(const std::filesystem::path& from, const std::filesystem::path& to,
                   const RunControl& control) {
    checkProofFileName(to);
    PendingFile file(to);
    std::ifstream source(from, std::ios::binary);
    std::string piece(bytesPerStep, '\0');
    while (source) {
        stopWritingIfAsked(control);
        source.read(piece.data(), std::ssize(piece));
        file.write({piece.data(), static_cast<std::size_t>(source.gcount())});
    }
    if (!source.eof()) {
        throw Error(from.string(), 0, "cannot read the file", Error::Kind::Failure);
    }
    file.replaceTarget();
}

} // namespace tightrope
