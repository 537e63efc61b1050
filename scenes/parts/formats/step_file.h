#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace carom::inline parts {

class StepFile;
using StepId = std::int64_t;

/// An entity, or any value within one. It is parsed only as far as it is asked about, and whatever is not as the
/// question expects throws Error with the file, line and entity.
class StepValue {
public:
    StepValue(const StepFile& file, std::size_t record, std::string_view text)
        : file_{&file}, record_{record}, text_{text} {}

    /// Of the entity that this is, or is part of.
    StepId id() const;
    std::string_view text() const { return text_; }
    /// Empty for a complex entity, which has several.
    std::string_view type() const { return text_.substr(0, text_.find('(')); }
    /// Whether the file writes this type for the entity. Supertypes that it leaves unsaid do not count.
    bool is(std::string_view type) const;
    /// The part of a complex entity that has this type; a simple entity as it is.
    StepValue as(std::string_view type) const;

    bool given() const { return text_ != "$" && text_ != "*"; }
    /// The members of a list, or the attributes of an entity.
    std::vector<StepValue> list() const;
    /// One of list(). Negative places count from the end.
    StepValue operator[](int place) const;
    double number() const;
    /// In UTF-8; empty if this is no string.
    std::string string() const;
    /// The entity that this refers to.
    StepValue entity() const;
    /// All the entities that are referred to anywhere in this.
    std::vector<StepValue> references() const;

    /// Fails if the text of the entity is malformed.
    void check_sound() const;
    [[noreturn]] void fail(std::string_view cause) const;

private:
    const StepFile* file_;
    std::size_t record_;
    std::string_view text_;
};

/// The entities of ISO 10303-21 text. Damage stays within its entity, so it harms only those who ask about that one.
/// Open CASCADE's own parser will not do: it drops or misreads AP242's triangles and mirrored placements.
class StepFile {
public:
    /// `name` is for messages. Throws Error unless the text starts and ends as STEP does.
    StepFile(std::string text, std::string name);
    StepFile(const StepFile&) = delete;
    StepFile& operator=(const StepFile&) = delete;

    /// In the file's order.
    std::size_t size() const { return records_.size(); }
    StepValue operator[](std::size_t record) const;

private:
    friend class StepValue;

    struct Record {
        StepId id = 0; ///< Zero for text that should be an entity and is not.
        std::size_t start = 0, size = 0, line = 0;
        const char* damage = nullptr;
    };

    void split(std::string_view text);
    void add(Record record);

    std::string name_;
    std::string compact_; ///< The records in upper case, without comments, line ends and needless blanks.
    std::vector<Record> records_;
    std::unordered_map<StepId, std::size_t> by_id_;
};

} // namespace carom::inline parts
