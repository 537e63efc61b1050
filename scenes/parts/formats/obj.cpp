#include "collision/mesh/polygon.h"
#include "scenes/io/text.h"
#include "scenes/parts/formats/limits.h"
#include "scenes/parts/formats/word_reader.h"

#include <carom/error.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

namespace carom::inline parts {
namespace {

/// Further material libraries are passed over.
constexpr std::size_t max_libraries = 100;

/// The faces of one object, or of one group within it.
struct FaceSet {
    std::string_view name, material;
    std::vector<std::uint32_t> corners; ///< Of all the faces in turn, as indices into the file's vertices.
    std::vector<std::uint32_t> sizes;
};

class ObjReader {
public:
    explicit ObjReader(PartInput& input)
        : input_{input}, content_{decode_text(std::move(input.bytes))}, text_{content_, input.name} {}

    PartModel read() {
        if (content_.find('\0') < content_.find_last_not_of('\0'))
            input_.fail("this is not an OBJ file: it holds binary data");
        do
            read_statement(text_.word());
        while (text_.next_line());
        finish_object();
        if (sets_.empty() && vertices_.empty())
            input_.fail("there are no faces or points: it is truncated, or is not an OBJ file");
        if (highest_index_ > vertices_.size()) {
            text_.seek(highest_index_offset_);
            text_.fail(fmt::format("a face uses vertex {}, but there are only {}", highest_index_, vertices_.size()));
        }
        PartModel model{.last_place = text_.last_place()};
        std::vector<std::uint32_t> renumbered(vertices_.size());
        for (const FaceSet& set : sets_) {
            model.add(to_part(set, renumbered));
            model.instances.back().full_name = set.name;
        }
        if (sets_.empty())
            model.add({.mesh = {.vertices = std::move(vertices_)}});
        drop_unseen_points(model);
        return model;
    }

private:
    void read_statement(std::string_view keyword) {
        const auto is = [&](std::string_view known) { return equal_ignoring_case(keyword, known); };
        if (is("v")) {
            vertices_.push_back(Vec3{text_.number_or_gap(text_.word()), text_.number_or_gap(text_.word()),
                                     text_.number_or_gap(text_.word())});
            input_.check_limit(vertices_.size(), part_limits::vertices, "vertices");
        } else if (is("f") || is("fo")) {
            read_face();
        } else if (is("o")) {
            finish_object();
            object_ = text_.name();
        } else if (is("g")) {
            group_ = text_.name();
            current_ = nullptr;
        } else if (is("usemtl")) {
            material_ = text_.name();
        } else if (is("mtllib")) {
            read_libraries(text_.name());
        } else if (is("surf")) {
            text_.fail("free-form surfaces are not supported: export the model as polygons");
        } else if (is("vn") || is("vt")) {
            text_.rest_of_line();
        } else if (!keyword.empty() && keyword.find_first_of("-0123456789") == 0) {
            text_.unexpected(keyword, "a keyword such as 'v' or 'f'");
        }
    }

    /// An object with just one group goes by its own name.
    void finish_object() {
        if (groups_.size() == 1 && !object_.empty())
            sets_.back().name = object_;
        groups_.clear();
        group_ = {};
        current_ = nullptr;
    }

    FaceSet& current_set() {
        if (!current_) {
            const auto [entry, is_new] = groups_.try_emplace(group_, sets_.size());
            if (is_new)
                sets_.push_back({.name = group_.empty() ? object_ : group_, .material = material_});
            input_.check_limit(sets_.size(), part_limits::parts, "parts");
            current_ = &sets_[entry->second];
        }
        return *current_;
    }

    void read_face() {
        FaceSet& set = current_set();
        std::uint32_t size = 0;
        for (std::string_view word = text_.word(); !word.empty() || size < 3; word = text_.word()) {
            if (++size > part_limits::polygon_corners)
                text_.fail("a face has more than the limit of " + counted(part_limits::polygon_corners, "corner"));
            set.corners.push_back(read_index(word));
        }
        set.sizes.push_back(size);
        input_.check_limit(triangles_ += size - 2, part_limits::triangles, "triangles");
    }

    std::uint32_t read_index(std::string_view word) {
        const std::int64_t index = parse_integer(word.substr(0, word.find('/'))).value_or(0);
        const auto count = static_cast<std::int64_t>(vertices_.size());
        if (index == 0)
            text_.unexpected(word, "a vertex number, counting from 1");
        if (index < -count)
            text_.fail(fmt::format("a face uses vertex {}, but only {} come before it", index, count));
        // A face may come before its vertices, so this is checked at the end.
        if (index > 0 && static_cast<std::size_t>(index) > highest_index_) {
            highest_index_ = index;
            highest_index_offset_ = text_.offset();
        }
        return static_cast<std::uint32_t>(index > 0 ? index - 1 : count + index);
    }

    /// Blanks part the names, but exporters also write them within one.
    void read_libraries(std::string_view names) {
        const bool have_endings = lowercase(names).ends_with(".mtl");
        if (!have_endings && read_materials(std::string{names}))
            return;
        std::string name;
        for (const std::string_view word : split_at(names, " \t")) {
            name.append(name.empty() ? "" : " ").append(word);
            if (!have_endings || lowercase(word).ends_with(".mtl"))
                read_materials(std::exchange(name, {}));
        }
    }

    bool read_materials(const std::string& library) {
        if (++libraries_ > max_libraries)
            return true;
        std::string content;
        try {
            content = decode_text(input_.read_beside(library));
        } catch (const Error&) {
            return false; // Models are often passed on without their materials, and the geometry does not need them.
        }
        WordReader text{content, library};
        std::string material;
        do {
            const std::string_view keyword = text.word();
            if (equal_ignoring_case(keyword, "newmtl"))
                material = text.name();
            else if (const auto red = parse_coordinate(text.word()); red && equal_ignoring_case(keyword, "kd"))
                colours_[material] = clamp(Vec3{*red, parse_coordinate(text.word()).value_or(*red),
                                                parse_coordinate(text.word()).value_or(*red)},
                                           0.0, 1.0);
        } while (text.next_line());
        return true;
    }

    /// `renumbered` is scratch space. An entry counts only if it leads back to its vertex, so it needs no clearing.
    Part to_part(const FaceSet& set, std::vector<std::uint32_t>& renumbered) const {
        Part part{.name = std::string{WordReader{set.name, input_.name}.rest_of_line()}};
        if (const auto colour = colours_.find(set.material); colour != colours_.end())
            part.colour = colour->second;
        std::vector<Vec3>& own = part.mesh.vertices;
        std::vector<std::uint32_t> polygon;
        auto next = set.corners.begin();
        for (const std::uint32_t size : set.sizes) {
            polygon.assign(next, next + size);
            next += size;
            for (std::uint32_t& corner : polygon) {
                if (!is_usable_point(vertices_[corner]))
                    input_.fail(fmt::format("a face uses vertex {}, which is not a number", corner + 1));
                if (renumbered[corner] >= own.size() || own[renumbered[corner]] != vertices_[corner]) {
                    renumbered[corner] = static_cast<std::uint32_t>(own.size());
                    own.push_back(vertices_[corner]);
                }
                corner = renumbered[corner];
            }
            add_polygon(part.mesh, polygon);
        }
        return part;
    }

    const PartInput& input_;
    const std::string content_;
    WordReader text_;
    std::vector<Vec3> vertices_;
    std::vector<FaceSet> sets_;
    std::map<std::string_view, std::size_t> groups_; ///< The sets of the current object; a group may be taken up again.
    std::map<std::string, Vec3, std::less<>> colours_;
    std::string_view object_, group_, material_;
    FaceSet* current_ = nullptr;
    std::size_t triangles_ = 0, libraries_ = 0, highest_index_ = 0, highest_index_offset_ = 0;
};

} // namespace

PartModel read_obj(PartInput& input) {
    return ObjReader{input}.read();
}

} // namespace carom::inline parts
