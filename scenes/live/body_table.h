#pragma once

#include "scenes/live/roster.h"
#include "scenes/live/shared.h"

#include <set>
#include <unordered_map>

namespace carom::inline scenes {

/// Who asks for a change: the user, whose edits reach the document, or the running scene itself.
enum class Origin : std::uint8_t { user, scene };

class NameIndex {
public:
    /// The null id if there is no such body.
    BodyId find(std::string_view name) const;

private:
    friend class BodyTable;
    struct Entry {
        BodyId id;
        /// The document has a body of this name, which a reset would bring back even if the running scene has lost it.
        bool in_document = false;
    };
    struct Hash : std::hash<std::string_view> {
        using is_transparent = void;
    };
    std::unordered_map<std::string, Entry, Hash, std::equal_to<>> entries_;
};

/// The bodies of a running scene, by name and by id. Copying it takes constant time.
class BodyTable {
public:
    /// Those that need attention in every tick, so that the others can cost nothing.
    struct Roles {
        std::set<BodyId> kinematic, sensors, rumbling;
    };

    // What these give lasts until the table is next changed.
    const LiveBody* find(BodyId id) const;
    const LiveBody* find(std::string_view name) const { return find(names_->find(name)); }
    /// Throws Error if there is no such body.
    const LiveBody& at(std::string_view name) const;

    std::size_t size() const { return names_in_use_; }
    bool is_taken(const std::string& name, Origin origin) const;
    const Roles& roles() const { return *roles_; }
    const std::shared_ptr<const Roster>& roster() const;
    /// Roughly the memory that this table holds and `earlier` does not share.
    std::size_t bytes_beyond(const BodyTable& earlier) const;

    /// Adds the body, or replaces the one with its id.
    void put(LiveBody body, Origin origin);
    void remove(BodyId id, Origin origin);

private:
    void drop_name(const std::string& name, Origin origin);
    void set_roles(BodyId id, const SceneBody* body);

    Shared<std::vector<std::shared_ptr<const LiveBody>>> by_slot_;
    Shared<NameIndex> names_;
    Shared<Roles> roles_;
    std::size_t names_in_use_ = 0;
    mutable std::shared_ptr<const Roster> roster_; ///< Made when it is first asked for.
};

} // namespace carom::inline scenes
