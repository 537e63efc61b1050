#include "collision/mesh/polygon.h"
#include "scenes/io/text.h"
#include "scenes/parts/formats/bytes.h"
#include "scenes/parts/formats/limits.h"
#include "scenes/parts/formats/word_reader.h"

#include <fmt/core.h>

namespace carom::inline parts {
namespace {

struct NumberType {
    std::string_view name, alias;
    std::size_t size;
    double (*load)(const char*, std::endian);
};

template <class Number>
constexpr NumberType number_type(std::string_view name, std::string_view alias) {
    return {name, alias, sizeof(Number),
            [](const char* at, std::endian order) { return static_cast<double>(load_number<Number>(at, order)); }};
}

constexpr NumberType number_types[] = {
    number_type<std::int8_t>("char", "int8"),    number_type<std::uint8_t>("uchar", "uint8"),
    number_type<std::int16_t>("short", "int16"), number_type<std::uint16_t>("ushort", "uint16"),
    number_type<std::int32_t>("int", "int32"),   number_type<std::uint32_t>("uint", "uint32"),
    number_type<std::int64_t>("long", "int64"),  number_type<std::uint64_t>("ulong", "uint64"),
    number_type<float>("float", "float32"),      number_type<double>("double", "float64")};

struct Property {
    const NumberType* type = nullptr;
    const NumberType* length_type = nullptr; ///< For a list.
    int axis = -1;                           ///< For a vertex's x, y or z.
    bool is_corners = false;
};

struct Element {
    std::string name;
    std::size_t count = 0;
    std::vector<Property> properties;
};

/// A text file can be decoded whole, but a binary one must be left as it is.
std::string prepare(std::string bytes) {
    const std::string start = lowercase(std::string_view{bytes}.substr(0, 4096));
    const bool binary = start.find("binary_little_endian") < start.find("end_header") ||
                        start.find("binary_big_endian") < start.find("end_header");
    if (binary && start.find("format ascii") == start.npos)
        return bytes;
    return decode_text(std::move(bytes));
}

class PlyReader {
public:
    explicit PlyReader(PartInput& input)
        : input_{input}, content_{prepare(std::move(input.bytes))}, text_{content_, input.name} {}

    PartModel read() {
        read_header();
        for (const Element& element : elements_)
            read_element(element);
        if (const std::string_view extra = order_ ? "" : next_word(); !extra.empty())
            text_.fail(fmt::format("{} follows all that the header counts", cited(extra)));

        auto next = corners_.begin();
        for (const std::uint32_t size : sizes_) {
            if (std::any_of(next, next + size, [&](std::uint32_t i) { return any(isnan(mesh_.vertices[i])); }))
                input_.fail("a face uses a vertex that is not a number");
            add_polygon(mesh_, {next, size});
            next += size;
        }
        PartModel model{.last_place = text_.last_place()};
        model.add({.mesh = std::move(mesh_)});
        drop_unseen_points(model);
        return model;
    }

private:
    void read_header() {
        if (!equal_ignoring_case(text_.any_word(), "ply"))
            input_.fail("this is not a PLY file: it does not start with 'ply'");
        for (;;) {
            text_.next_line();
            const std::string keyword = lowercase(text_.any_word());
            if (keyword == "end_header")
                break;
            if (keyword == "format")
                read_format();
            else if (keyword == "element")
                declare_element();
            else if (keyword == "property" && !elements_.empty())
                declare_property(elements_.back());
            else if (keyword.empty() || keyword == "property" || parse_number(keyword))
                text_.unexpected(keyword, "'element' or 'end_header'");
        }
        text_.next_line();
        at_ = text_.offset();
    }

    void read_format() {
        const std::string format = lowercase(text_.word());
        if (format == "binary_little_endian" || format == "binary_big_endian")
            order_ = format == "binary_big_endian" ? std::endian::big : std::endian::little;
        else if (format != "ascii")
            text_.unexpected(format, "'ascii', 'binary_little_endian' or 'binary_big_endian'");
    }

    void declare_element() {
        const std::string name = lowercase(text_.word());
        const std::string_view word = text_.word();
        const std::int64_t count = parse_integer(word).value_or(-1);
        if (count < 0)
            text_.unexpected(word, "a count");
        elements_.push_back({name, static_cast<std::size_t>(count)});
        if (name == "vertex")
            input_.check_limit(vertex_count_ += count, part_limits::vertices, "vertices");
    }

    const NumberType* find_type(std::string_view word) const {
        for (const NumberType& type : number_types)
            if (equal_ignoring_case(word, type.name) || equal_ignoring_case(word, type.alias))
                return &type;
        text_.unexpected(word, "a type such as 'float'");
    }

    void declare_property(Element& element) {
        Property property;
        std::string_view word = text_.word();
        if (equal_ignoring_case(word, "list")) {
            property.length_type = find_type(text_.word());
            word = text_.word();
        }
        property.type = find_type(word);
        const std::string name = lowercase(text_.word());
        if (property.length_type)
            property.is_corners = (element.name == "face" || element.name == "tristrips") &&
                                  (name == "vertex_indices" || name == "vertex_index");
        else if (element.name == "vertex" && (name == "x" || name == "y" || name == "z"))
            property.axis = name[0] - 'x';
        element.properties.push_back(property);
    }

    void read_element(const Element& element) {
        unsigned axes = 0;
        bool has_corners = false;
        for (const Property& property : element.properties) {
            axes |= property.axis < 0 ? 0 : 1U << property.axis;
            has_corners |= property.is_corners;
        }
        if (element.name == "vertex" && axes != 7)
            input_.fail("the header gives the vertices no x, y and z");
        if (element.name == "face" && element.count > 0 && !has_corners)
            input_.fail("the header gives the faces no list of 'vertex_indices'");

        const bool is_strip = element.name == "tristrips";
        for (std::size_t i = 0; i < element.count && !element.properties.empty(); ++i) {
            Vec3 point{0};
            for (const Property& property : element.properties) {
                const std::size_t length = property.length_type ? whole(value(*property.length_type), 1e9) : 1;
                if (property.axis >= 0)
                    point[property.axis] = order_ ? value(*property.type) : text_.number_or_gap(next_word());
                else if (property.is_corners)
                    is_strip ? read_strip(*property.type, length) : read_face(*property.type, length);
                else
                    skip(*property.type, length);
            }
            if (!is_usable_point(point) && !any(isnan(point)))
                fail(fmt::format("vertex {} is not a number within {:g} of zero", i, part_limits::coordinate));
            if (axes != 0)
                mesh_.vertices.push_back(point);
            // Some programs write more values on a line than their header declares.
            if (!order_)
                text_.next_line();
        }
    }

    void read_face(const NumberType& type, std::size_t length) {
        if (length < 3 || length > part_limits::polygon_corners)
            fail(fmt::format("a face must have 3 to {}, not {}", counted(part_limits::polygon_corners, "corner"),
                             length));
        for (std::size_t i = 0; i < length; ++i)
            corners_.push_back(vertex_index(value(type)));
        end_face(length);
    }

    void read_strip(const NumberType& type, std::size_t length) {
        std::uint32_t older = 0, old = 0;
        for (std::size_t i = 0, run = 0; i < length; ++i) {
            const double index = value(type);
            run = index == -1 ? 0 : run + 1;
            const std::uint32_t vertex = run == 0 ? 0 : vertex_index(index);
            if (run >= 3) {
                corners_.insert(corners_.end(), {run % 2 ? older : old, run % 2 ? old : older, vertex});
                end_face(3);
            }
            older = old;
            old = vertex;
        }
    }

    void end_face(std::size_t size) {
        sizes_.push_back(static_cast<std::uint32_t>(size));
        input_.check_limit(corners_.size() - 2 * sizes_.size(), part_limits::triangles, "triangles");
    }

    std::uint32_t vertex_index(double index) const { return whole(index, static_cast<double>(vertex_count_) - 1); }

    std::uint32_t whole(double number, double most) const {
        if (!(number >= 0 && number <= most && number == std::floor(number)))
            fail(fmt::format("expected a whole number from 0 to {}, but found {}", most, number));
        return static_cast<std::uint32_t>(number);
    }

    std::string_view next_word() {
        std::string_view word = text_.any_word();
        for (; word == "comment"; word = text_.any_word())
            text_.next_line();
        return word;
    }

    double value(const NumberType& type) {
        if (!order_)
            return text_.number(next_word());
        skip(type, 1);
        return type.load(content_.data() + at_ - type.size, *order_);
    }

    void skip(const NumberType& type, std::size_t count) {
        if (order_ && count * type.size > content_.size() - at_)
            fail("the file ends before all that its header counts: it is truncated");
        at_ += count * type.size;
        for (std::size_t i = 0; i < count && !order_; ++i)
            if (next_word().empty())
                text_.unexpected("", "a number");
    }

    [[noreturn]] void fail(std::string_view cause) const {
        if (order_)
            input_.fail(fmt::format("byte {}: {}", at_, cause));
        text_.fail(cause);
    }

    const PartInput& input_;
    const std::string content_;
    WordReader text_;
    std::optional<std::endian> order_; ///< Of a binary file.
    std::size_t at_ = 0;               ///< The place in a binary file.
    std::vector<Element> elements_;
    std::size_t vertex_count_ = 0;
    TriangleMesh mesh_;
    std::vector<std::uint32_t> corners_, sizes_; ///< The faces, which may come before their vertices.
};

} // namespace

PartModel read_ply(PartInput& input) {
    return PlyReader{input}.read();
}

} // namespace carom::inline parts
