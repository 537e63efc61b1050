#pragma once

#include <carom/error.h>
#include <carom/math.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace carom::inline scenes {

class TomlFields;
class TomlFile;
class TomlTable;

/// One value of a TomlFile, which must outlive it. Asking for the wrong type throws Error with the value's place.
class TomlValue {
public:
    /// Finite. Whole numbers count too, and so do formulas in a file that takes them.
    double number() const;
    /// Also takes a number such as 3.0.
    std::int64_t integer(std::int64_t lowest, std::int64_t highest) const;
    bool flag() const;
    const std::string& text() const;
    Vec3 vector() const;
    /// [[x, y, z], [x, y, z]]
    Aabb box() const;
    /// Which of `words` the text is, in any letter case.
    std::size_t choice(std::span<const std::string_view> words) const;
    std::vector<TomlValue> list() const;
    std::vector<TomlValue> list(std::size_t fewest, std::size_t most) const;
    TomlTable table() const;

    bool is_text() const;
    bool is_list() const;
    bool is_table() const;
    int line() const;
    /// The last line of a value that has several.
    int end_line() const;
    /// "file:line:column"
    std::string place() const;
    /// Throws Error: "file:line:column: key: cause".
    [[noreturn]] void fail(std::string_view cause) const;

private:
    friend class TomlFile;
    friend class TomlTable;
    friend struct TomlAccess;
    TomlValue(const TomlFile& file, const void* node, std::string_view key) : file_{&file}, node_{node}, key_{key} {}

    const TomlFile* file_;
    const void* node_; ///< The parser's, whose header is too heavy to show here.
    std::string_view key_;
};

class TomlTable {
public:
    /// Throws Error, naming the nearest of `keys`, if the table holds any other key.
    void allow(std::span<const std::string_view> keys) const;
    void allow(std::initializer_list<std::string_view> keys) const { allow({keys.begin(), keys.size()}); }

    std::optional<TomlValue> find(std::string_view key) const;
    /// Throws Error if it is missing.
    TomlValue at(std::string_view key) const;
    /// Those of [[key]], or none.
    std::vector<TomlTable> tables(std::string_view key) const;
    /// In alphabetical order.
    std::vector<std::string_view> keys() const;

    // Each leaves the variable as it is if the key is missing.
    void read(std::string_view key, double& variable) const;
    void read(std::string_view key, bool& variable) const;
    void read(std::string_view key, std::string& variable) const;
    void read(std::string_view key, Vec3& variable) const;
    void read(std::string_view key, std::vector<std::string>& variable) const;
    template <class Value>
    void read(std::string_view key, std::optional<Value>& variable) const {
        if (find(key))
            read(key, variable.emplace());
    }

    /// Throws Error with the place of `key`, or of the table if that is missing.
    [[noreturn]] void fail(std::string_view key, std::string_view cause) const;
    const TomlValue& value() const { return value_; }

private:
    friend class TomlValue;
    explicit TomlTable(const TomlValue& value) : value_{value} {}

    TomlValue value_;
};

/// A parsed TOML document.
class TomlFile {
public:
    /// `text` is UTF-8. Messages begin with `name`; with an empty one they give no place. Throws Error.
    TomlFile(std::string_view text, std::string name);
    TomlFile(const TomlFile&) = delete;
    TomlFile& operator=(const TomlFile&) = delete;
    ~TomlFile();

    TomlTable root() const;
    const std::string& name() const { return name_; }
    /// Throws Error unless the `version` key is missing or from 1 to `newest`.
    void check_version(int newest) const;

    /// Carries out "path.to.key=value". A step into a list of tables is a `name`, a number from 1, or * for all;
    /// one into a vector is x, y or z. A last step + adds to a list. The value is TOML, or else plain text. Throws
    /// Error.
    void set(const std::string& assignment);
    /// All that it holds now.
    TomlFields fields() const;

    /// Gives the value of text that stands where a number belongs, or throws Error. Without it, such text is refused.
    std::function<double(const std::string&)> formula_value;

private:
    friend struct TomlAccess;
    struct Tree;
    std::unique_ptr<Tree> tree_;
    std::string name_;
};

} // namespace carom::inline scenes
