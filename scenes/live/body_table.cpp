#include "scenes/live/body_table.h"

#include "scenes/io/text.h"

#include <carom/error.h>

namespace carom::inline scenes {
namespace {

constexpr auto no_index = std::numeric_limits<std::uint32_t>::max();

} // namespace

BodyId NameIndex::find(std::string_view name) const {
    const auto found = entries_.find(name);
    return found == entries_.end() ? BodyId{} : found->second.id;
}

Roster::Roster(std::vector<std::shared_ptr<const LiveBody>> bodies, std::shared_ptr<const NameIndex> names)
    : bodies_{std::move(bodies)}, names_{std::move(names)},
      index_of_slot_(bodies_.empty() ? 0 : bodies_.back()->id.slot + 1, no_index) {
    for (std::uint32_t index = 0; index < bodies_.size(); ++index)
        index_of_slot_[bodies_[index]->id.slot] = index;
}

std::optional<std::size_t> Roster::find(std::string_view name) const {
    return find(names_->find(name));
}

std::optional<std::size_t> Roster::find(BodyId id) const {
    const std::uint32_t index = id.slot < index_of_slot_.size() ? index_of_slot_[id.slot] : no_index;
    return index != no_index && bodies_[index]->id == id ? std::optional<std::size_t>{index} : std::nullopt;
}

const LiveBody* BodyTable::find(BodyId id) const {
    const LiveBody* body = id.slot < by_slot_->size() ? (*by_slot_)[id.slot].get() : nullptr;
    return body && body->id == id ? body : nullptr;
}

const LiveBody& BodyTable::at(std::string_view name) const {
    if (const LiveBody* body = find(name))
        return *body;
    throw Error{"there is no body named " + cited(name)};
}

bool BodyTable::is_taken(const std::string& name, Origin origin) const {
    return origin == Origin::user ? names_->entries_.contains(name) : bool{names_->find(name)};
}

const std::shared_ptr<const Roster>& BodyTable::roster() const {
    if (!roster_) {
        std::vector<std::shared_ptr<const LiveBody>> bodies;
        bodies.reserve(size());
        for (const auto& body : *by_slot_)
            if (body)
                bodies.push_back(body);
        roster_ = std::make_shared<Roster>(std::move(bodies), names_.share());
    }
    return roster_;
}

std::size_t BodyTable::bytes_beyond(const BodyTable& earlier) const {
    constexpr std::size_t per_name = 80, per_slot = 36, per_body = sizeof(LiveBody) + 64;
    std::size_t bytes = &*names_ == &*earlier.names_ ? 0 : per_name * names_->entries_.size();
    if (&*by_slot_ == &*earlier.by_slot_)
        return bytes;
    for (const auto& body : *by_slot_)
        bytes += per_slot + (body && body.get() != earlier.find(body->id) ? per_body : 0);
    return bytes;
}

void BodyTable::put(LiveBody body, Origin origin) {
    roster_.reset();
    const LiveBody* old = find(body.id);
    if (!old || old->description.name != body.description.name) {
        if (old)
            drop_name(old->description.name, origin);
        NameIndex::Entry& entry = names_.change().entries_[body.description.name];
        entry = {body.id, entry.in_document || origin == Origin::user};
        ++names_in_use_;
    }
    set_roles(body.id, &body.description);
    auto& slots = by_slot_.change();
    const std::size_t slot = body.id.slot;
    slots.resize(std::max(slots.size(), slot + 1));
    slots[slot] = std::make_shared<const LiveBody>(std::move(body));
}

void BodyTable::remove(BodyId id, Origin origin) {
    roster_.reset();
    drop_name(find(id)->description.name, origin);
    set_roles(id, nullptr);
    by_slot_.change()[id.slot].reset();
}

void BodyTable::drop_name(const std::string& name, Origin origin) {
    auto& entries = names_.change().entries_;
    const auto entry = entries.find(name);
    if (entry->second.in_document && origin == Origin::scene)
        entry->second.id = {};
    else
        entries.erase(entry);
    --names_in_use_;
}

void BodyTable::set_roles(BodyId id, const SceneBody* body) {
    const auto set = [&](std::set<BodyId> Roles::*role, bool has_it) {
        if (((*roles_).*role).contains(id) == has_it)
            return;
        if (has_it)
            (roles_.change().*role).insert(id);
        else
            (roles_.change().*role).erase(id);
    };
    set(&Roles::kinematic, body && body->motion == Motion::kinematic);
    set(&Roles::sensors, body && body->sensor);
    set(&Roles::rumbling, body && body->rumble > 0);
}

} // namespace carom::inline scenes
