#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

namespace tightrope {

/// A connection to an SQLite file that exists already and is not trusted. Closing it undoes any
/// transaction that is still open. Trouble is thrown as Error, in plain words.
class Database {
public:
    enum class Purpose { Reading, Writing };

    /// Messages name `shownAs`.
    Database(const std::filesystem::path& file, std::string shownAs, Purpose purpose);

    /// Throws Error if SQLite could not use a file there, whether or not it exists yet.
    static void checkPath(const std::filesystem::path& file, const std::string& shownAs,
                          Purpose purpose);

    const std::string& name() const { return shownAs_; }

    void execute(const std::string& sql);
    /// Begins a transaction that no reader can hold up. False if the file stays in use that long.
    bool tryBeginExclusive(std::chrono::milliseconds patience);
    /// The first column of the first row, or an empty string.
    std::string value(const std::string& sql);

    class Statement {
    public:
        Statement(Database& database, const std::string& sql);

        /// These fill the parameters in order. The bytes must last until the next step.
        Statement& bind(std::int64_t number);
        Statement& bindText(std::string_view text);
        Statement& bindBlob(std::string_view bytes);
        /// False after the last row, when it is ready to be bound again.
        bool step();
        std::int64_t integer(int column) const;
        std::string_view bytes(int column) const;

    private:
        Database& database_;
        std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
        int bound_ = 0;
    };

private:
    void check(int code) const;
    std::string explanation(int code, int systemError) const;

    std::filesystem::path file_;
    std::string shownAs_;
    Purpose purpose_;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

} // namespace tightrope
