#include "scenes/format/alignment.h"
#include "scenes/format/revision.h"
#include "scenes/format/toml_editor.h"
#include "scenes/io/text.h"

namespace carom::inline scenes {
namespace {

/// A body that the file has and the scene still has, by its index in each.
struct Survivor {
    std::size_t was, now;
};

/// Whether a [[body.copy]] can turn the one into the other without describing it whole.
bool can_change_into(const SceneBody& base, const SceneBody& body) {
    ShapeSpec solid = base.shape;
    solid.scale = body.shape.scale;
    return base.shape.form == body.shape.form && ((!solid.solid && !solid.pieces) || solid == body.shape) &&
           base.material_name == body.material_name && (body.mass || !base.mass) && (body.colour || !base.colour) &&
           (body.drag_coefficient || !base.drag_coefficient);
}

/// The description that gives every copy what has been done to one.
SceneBody extrapolated(const SceneBody& model, const Generator& generator, const SceneBody& made,
                       const SceneBody& edited) {
    const auto shifted = [](const Vec3& own, const Vec3& from, const Vec3& to) {
        return from == to ? own : tidied(own + (to - from));
    };
    SceneBody proposal = edited;
    proposal.name = model.name;
    proposal.state.position = shifted(model.state.position, made.state.position, edited.state.position);
    proposal.state.velocity = shifted(model.state.velocity, made.state.velocity, edited.state.velocity);
    if (generator.random_rotation)
        proposal.state.orientation = model.state.orientation;
    if (!generator.colours.empty())
        proposal.colour = model.colour;
    return proposal;
}

class BodyReviser {
public:
    explicit BodyReviser(Revision& revision)
        : revision_{revision}, old_{revision.old.bodies}, new_{revision.scene.bodies}, origins_{
                                                                                           revision.source.origins()} {}

    void revise() {
        const Origins matches = match();
        for (std::size_t index = 0; index < new_.size(); ++index)
            if (!matches[index] || !stays_unnamed({*matches[index], index}))
                names_.reserve(new_[index].name);
        std::vector<TomlFields> before(tables_.size()), after;
        Origins origins;
        for (std::size_t index = 0; index < new_.size();) {
            if (!matches[index]) {
                origins.emplace_back();
                after.push_back(new_fields(new_[index++]));
                continue;
            }
            const std::size_t table = origins_[*matches[index]].table;
            std::vector<Survivor> survivors;
            for (; index < new_.size() && matches[index] && origins_[*matches[index]].table == table; ++index)
                survivors.push_back({*matches[index], index});
            origins.emplace_back(table);
            if (origins_[survivors[0].was].number == 0)
                revise_single(tables_[table], survivors[0], before[table], after.emplace_back());
            else
                revise_generator(tables_[table], survivors, before[table], after.emplace_back());
        }
        revision_.before.add_sections("body", std::move(before));
        revision_.after.add_sections("body", std::move(after), std::move(origins));
    }

private:
    TomlFields old_fields(const SceneBody& body) const {
        return body_fields(body, revision_.context, old_driven_.contains(body.name));
    }
    TomlFields new_fields(const SceneBody& body) const {
        return body_fields(body, revision_.context, new_driven_.contains(body.name));
    }
    bool stays_unnamed(const Survivor& body) const {
        return !origins_[body.was].named && old_[body.was].name == new_[body.now].name;
    }
    bool is_untouched(const Survivor& survivor) const {
        const SceneBody& body = new_[survivor.now];
        return body == old_[survivor.was] && old_driven_.contains(body.name) == new_driven_.contains(body.name) &&
               !(revision_.moved && !solids_in(body.shape).empty());
    }

    Origins match() const {
        const auto names = [](const std::vector<SceneBody>& bodies) {
            std::vector<std::string> all;
            for (const SceneBody& body : bodies)
                all.push_back(body.name);
            return all;
        };
        Origins matches = align(names(old_), names(new_), [&](std::size_t was, std::size_t now) {
            const bool another_copy = origins_[was].number > 0 && old_[was].state.position != new_[now].state.position;
            return another_copy ? 0 : likeness(old_fields(old_[was]), new_fields(new_[now]));
        });
        // A generator's copies follow one another, so those that another body has come before are its no longer.
        std::optional<std::size_t> table;
        for (std::size_t index = 0; index < matches.size(); ++index) {
            if (matches[index] && table == origins_[*matches[index]].table && !matches[index - 1])
                matches[index].reset();
            else if (matches[index])
                table = origins_[*matches[index]].table;
        }
        return matches;
    }

    /// Whether those of them that have had no names in the file can go on without.
    bool names_hold(const std::vector<Survivor>& survivors) {
        std::vector<std::pair<std::string_view, std::string>> wanted;
        for (const Survivor& survivor : survivors)
            if (stays_unnamed(survivor))
                wanted.emplace_back(word_for(new_[survivor.now].shape.form), new_[survivor.now].name);
        return names_.holds(wanted);
    }

    void revise_single(const TomlTable& table, const Survivor& survivor, TomlFields& before, TomlFields& after) {
        const bool needs_name = !names_hold({survivor});
        if (!needs_name && is_untouched(survivor))
            return;
        before = old_fields(old_[survivor.was]);
        after = new_fields(new_[survivor.now]);
        if (needs_name)
            before.erase("name");
        revision_.follow_move(table, before);
    }

    /// A generator stays. What has been done to most of its copies goes into its description, and the rest is listed.
    void revise_generator(const TomlTable& table, const std::vector<Survivor>& survivors, TomlFields& before,
                          TomlFields& after) {
        const SceneBody was = read_body(table, revision_.source.context());
        Generator generator = *read_generator(table);
        SceneBody model = was;
        TomlFields pattern_before, pattern_after;
        pattern_before.add("first", generator.first, 1)
            .add("omit", omitted(generator, copies_in_file(survivors[0])), {});
        if (!names_hold(survivors))
            name_copies(model, generator, survivors[0]);
        pattern_after.add("first", generator.first, 1).add("omit", omitted(generator, numbers_of(survivors)), {});
        if (model.name != was.name ||
            !std::ranges::all_of(survivors, [&](const Survivor& one) { return is_untouched(one); }) ||
            (revision_.moved && !solids_in(was.shape).empty())) {
            model = best_model(table, model, generator, survivors);
            before = body_fields(was, revision_.context);
            after = body_fields(model, revision_.context);
            revision_.follow_move(table, before);
        }
        before.add(word_for(generator.pattern), pattern_before);
        after.add(word_for(generator.pattern), pattern_after);
        revise_copies(table, generated(table, model, generator, survivors), survivors, model == was, before, after);
    }

    std::vector<int> numbers_of(const std::vector<Survivor>& survivors) const {
        std::vector<int> numbers;
        for (const Survivor& survivor : survivors)
            numbers.push_back(origins_[survivor.was].number);
        return numbers;
    }

    std::vector<int> copies_in_file(const Survivor& one) const {
        std::vector<int> numbers;
        const std::size_t table = origins_[one.was].table;
        for (auto origin = std::ranges::lower_bound(origins_, table, {}, &BodyOrigin::table);
             origin != origins_.end() && origin->table == table; ++origin)
            numbers.push_back(origin->number);
        return numbers;
    }

    static std::vector<int> omitted(const Generator& generator, const std::vector<int>& kept) {
        std::vector<int> numbers;
        for (int number = 1, count = static_cast<int>(copy_count(generator)); number <= count; ++number)
            if (!std::binary_search(kept.begin(), kept.end(), number))
                numbers.push_back(number);
        return numbers;
    }

    /// Gives a generator that had no name the one by which its copies have been known.
    void name_copies(SceneBody& model, Generator& generator, const Survivor& first) const {
        model.name = word_for(model.shape.form);
        const std::string& known = old_[first.was].name;
        const std::int64_t number = parse_integer(known.substr(name_stem(known).size())).value_or(0);
        generator.first =
            static_cast<int>(std::clamp<std::int64_t>(number - origins_[first.was].number + 1, 1, max_scene_bodies));
    }

    /// What the reader would make of the survivors if the file listed no changes to them.
    std::vector<SceneBody> generated(const TomlTable& table, const SceneBody& model, const Generator& generator,
                                     const std::vector<Survivor>& survivors) const {
        std::vector<SceneBody> all = generate(model, generator), copies;
        const bool motion_given = table.find("motion") || model.motion != usual_motion(model, false);
        for (const Survivor& survivor : survivors) {
            const std::string& name = new_[survivor.now].name;
            SceneBody& copy =
                copies.emplace_back(std::move(all[static_cast<std::size_t>(origins_[survivor.was].number - 1)]));
            if (model.name.empty())
                copy.name = stays_unnamed(survivor) ? name : "";
            if (!motion_given && new_driven_.contains(name))
                copy.motion = Motion::kinematic;
        }
        return copies;
    }

    SceneBody best_model(const TomlTable& table, const SceneBody& model, const Generator& generator,
                         const std::vector<Survivor>& survivors) const {
        const auto exceptions = [&](const std::vector<SceneBody>& copies) {
            std::size_t count = 0;
            for (std::size_t k = 0; k < copies.size(); ++k)
                count += copies[k] != new_[survivors[k].now] ? 1 : 0;
            return count;
        };
        const std::vector<SceneBody> copies = generated(table, model, generator, survivors);
        SceneBody best = model;
        std::size_t fewest = exceptions(copies);
        for (const std::size_t k : {std::size_t{0}, copies.size() / 2, copies.size() - 1}) {
            SceneBody proposal = extrapolated(model, generator, copies[k], new_[survivors[k].now]);
            if (proposal.motion == copies[k].motion)
                proposal.motion = model.motion;
            if (fewest == 0 || proposal.shape.form != model.shape.form)
                continue;
            if (const std::size_t count = exceptions(generated(table, proposal, generator, survivors));
                count < fewest) {
                fewest = count;
                best = std::move(proposal);
            }
        }
        return best;
    }

    /// The [[body.copy]] that makes a body of `base`.
    TomlFields copy_fields(const SceneBody& base, const Survivor& survivor) const {
        const BodyOrigin& origin = origins_[survivor.was];
        const SceneBody& body = new_[survivor.now];
        const bool whole = !can_change_into(base, body) ||
                           (origin.copy && (origin.copy->find("shape") || origin.copy->find("material")));
        TomlFields fields = new_fields(body);
        const TomlFields inherited = new_fields(base);
        for (TomlFields::Entry& entry : fields.entries())
            if (!whole || entry.key == "name")
                entry.usual = inherited.find(entry.key) && inherited.find(entry.key)->same_value(entry);
        TomlFields numbered;
        numbered.add("number", origin.number).append(fields);
        return numbered;
    }

    void revise_copies(const TomlTable& table, const std::vector<SceneBody>& bases,
                       const std::vector<Survivor>& survivors, bool same_model, TomlFields& before,
                       TomlFields& after) const {
        std::map<std::int64_t, std::size_t> places;
        for (const TomlTable& copy : table.tables("copy"))
            places.emplace(copy.at("number").integer(1, max_scene_bodies), places.size());
        std::vector<TomlFields> was(places.size()), now;
        std::map<std::size_t, TomlFields> listed; // Those of the file in its order, and then the new ones.
        for (std::size_t k = 0; k < survivors.size(); ++k) {
            const BodyOrigin& origin = origins_[survivors[k].was];
            if (!origin.copy && bases[k] == new_[survivors[k].now])
                continue;
            const std::size_t place = origin.copy ? places.at(origin.number) : was.size() + k;
            TomlFields& fields = listed[place];
            if (origin.copy && same_model && is_untouched(survivors[k]))
                continue;
            fields = copy_fields(bases[k], survivors[k]);
            if (!origin.copy)
                continue;
            was[place] = old_fields(old_[survivors[k].was]);
            for (TomlFields::Entry& entry : was[place].entries())
                entry.usual = true;
            was[place].add("number", origin.number);
            revision_.follow_move(*origin.copy, was[place]);
        }
        Origins origins;
        for (auto& [place, fields] : listed) {
            origins.push_back(place < was.size() ? std::optional{place} : std::nullopt);
            now.push_back(std::move(fields));
        }
        before.add_sections("copy", std::move(was));
        after.add_sections("copy", std::move(now), std::move(origins));
    }

    Revision& revision_;
    const std::vector<SceneBody>&old_, &new_;
    const std::vector<BodyOrigin>& origins_;
    const std::vector<TomlTable> tables_ = revision_.source.root().tables("body");
    const std::unordered_set<std::string_view> old_driven_ = driven_bodies(revision_.old),
                                               new_driven_ = driven_bodies(revision_.scene);
    AutomaticNames names_;
};

} // namespace

void revise_bodies(Revision& revision) {
    BodyReviser{revision}.revise();
}

} // namespace carom::inline scenes
