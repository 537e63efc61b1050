#include "collision/base/random.h"
#include "tests/scenes/parts/part_checks.h"
#include "tests/support/zip_writer.h"

#include <fmt/core.h>

namespace carom {
namespace {

/// #1 is a context in millimetres, #2 one in metres, and #3 the frame at the origin.
std::string step(const std::string& entities) {
    return R"(ISO-10303-21;
HEADER; FILE_NAME('a;b /* #1= ','',(''),(''),'','',''); ENDSEC;
DATA;
#1=(GEOMETRIC_REPRESENTATION_CONTEXT(3) GLOBAL_UNIT_ASSIGNED_CONTEXT((#5)) REPRESENTATION_CONTEXT('',''));
#2=(GEOMETRIC_REPRESENTATION_CONTEXT(3) GLOBAL_UNIT_ASSIGNED_CONTEXT((#6)) REPRESENTATION_CONTEXT('',''));
#3=AXIS2_PLACEMENT_3D('',#4,$,$); #4=CARTESIAN_POINT('',(0.,0.,0.)); /* it's a comment; */
#5=(LENGTH_UNIT() NAMED_UNIT(*) SI_UNIT(.MILLI.,.METRE.)); #6=(LENGTH_UNIT() NAMED_UNIT(*) SI_UNIT($,.METRE.));
)" + entities +
           "ENDSEC;\nEND-ISO-10303-21;\n";
}

// In these, `n` stands for the entities #n0 to #n9.

/// Its definition is #n0, and its representation #n1.
std::string product(int n, const std::string& name, const std::string& items = "#3", int context = 1) {
    return fmt::format("#{0}0=PRODUCT_DEFINITION('','',#{0}2,$);\n#{0}1=SHAPE_REPRESENTATION('',({2}),#{3});\n"
                       "#{0}2=PRODUCT_DEFINITION_FORMATION('','',#{0}3);\n#{0}3=PRODUCT('{1}','{1}','',());\n"
                       "#{0}4=PRODUCT_DEFINITION_SHAPE('','',#{0}0);\n"
                       "#{0}5=SHAPE_DEFINITION_REPRESENTATION(#{0}4,#{0}1);\n",
                       n, name, items, context);
}

const std::string triangles = "TRIANGULATED_FACE('',#72,4,(),$,(),((1,3,2),(1,2,4),(1,4,3),(2,3,4)))";

/// #70 is a tetrahedron of 1 x 2 x 3.
const std::string tip = "#70=TESSELLATED_SOLID('tip',(#71),$);\n#71=" + triangles +
                        ";\n#72=COORDINATES_LIST('',4,((0.,0.,0.),(1.,0.,0.),(0.,2.,0.),(0.,0.,3.)));\n";

/// #n0 is a frame at (x, 0, 0).
std::string frame(int n, double x) {
    return fmt::format("#{0}0=AXIS2_PLACEMENT_3D('',#{0}1,$,$);\n#{0}1=CARTESIAN_POINT('',({1},0.,0.));\n", n, x);
}

/// Puts `child` into `parent` at the frame #n0, which it does not define.
std::string occurrence(int n, const std::string& name, int parent, int child) {
    return fmt::format("#{0}5=NEXT_ASSEMBLY_USAGE_OCCURRENCE('1','{1}','',#{2}0,#{3}0,$);\n"
                       "#{0}6=PRODUCT_DEFINITION_SHAPE('','',#{0}5);\n"
                       "#{0}7=CONTEXT_DEPENDENT_SHAPE_REPRESENTATION(#{0}8,#{0}6);\n"
                       "#{0}8=(REPRESENTATION_RELATIONSHIP('','',#{3}1,#{2}1)\n"
                       "REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION(#{0}9)SHAPE_REPRESENTATION_RELATIONSHIP());\n"
                       "#{0}9=ITEM_DEFINED_TRANSFORMATION('','',#3,#{0}0);\n",
                       n, name, parent, child);
}

std::string placed(int n, const std::string& name, int parent, int child, double x) {
    return frame(n, x) + occurrence(n, name, parent, child);
}

const std::string pin = product(2, "pin", "#70") + tip;
const std::string pair = step(product(1, "pair") + pin + placed(3, "left", 1, 2, -5) + placed(4, "right", 1, 2, 5));

std::vector<std::string> names_of(const LoadedParts& loaded) {
    std::vector<std::string> names;
    for (const Part& part : loaded.parts)
        names.push_back(part.name);
    return names;
}

TEST_CASE("Tessellated STEP reads alike as triangles, strips and fans") {
    for (const std::string& face : {
             triangles,
             std::string{"TRIANGULATED_FACE('',#72,4,(),$,(4,3,2,1),((4,2,3),(4,3,1),(4,1,2),(3,2,1)))"},
             std::string{"COMPLEX_TRIANGULATED_FACE('',#72,4,(),$,(),((1,3,2,4,1,3)),())"},
             std::string{"COMPLEX_TRIANGULATED_SURFACE_SET('',#72,4,(),(),((2,3,4,4)),((1,3,2,4,3)))"},
         }) {
        INFO(face);
        const LoadedParts loaded =
            load_content("a.step", with_replaced(step(product(2, "pin", "#70", 2) + tip), triangles, face));
        REQUIRE(names_of(loaded) == std::vector<std::string>{"pin"});
        check_bounds(loaded.parts[0], Vec3{0}, {1000, 2000, 3000});
        CHECK(signed_volume(loaded.parts[0].mesh) == doctest::Approx(1e9));
        CHECK(loaded.warnings.empty());
    }
    check_refused("a.step", with_replaced(pair, "(2,3,4)", "(2,3,5)"), "point 5 of 4");
    check_refused("a.step", with_replaced(pair, "=TRIANGULATED", "=CUBIC_BEZIER_TRIANGULATED"), "flat triangles");
    check_refused("a.step", with_replaced(pair, "TESSELLATED_SOLID", "CSG_SOLID"), "by its faces");
}

TEST_CASE("STEP instances and bodies keep their names, and answer to their numbers") {
    const LoadedParts loaded = load_content("a.step", pair);
    CHECK(names_of(loaded) == std::vector<std::string>{"pin (left)", "pin (right)"});
    CHECK(PartIndex{loaded.parts}.find("pin") == 0);
    CHECK(PartIndex{loaded.parts}.find("pin (2)") == 1);
    CHECK(!PartIndex{loaded.parts}.find("pin (3)"));
    CHECK(names_of(load_content("a.step", with_replaced(with_replaced(pair, "'left'", "'Pin:1'"), "'right'",
                                                        "'NAUO2'"))) == std::vector<std::string>{"Pin:1", "pin (2)"});
    CHECK(names_of(load_content("a.step", with_replaced(pair, "'left'", R"('\X\E4''\S\d\X2\6B6F\X0\')")))[0] ==
          "pin (ä'ä歯)");

    const std::string nested = step(product(5, "car") + product(1, "axle") + pin + placed(3, "left", 1, 2, 0) +
                                    placed(4, "front", 5, 1, 9) + placed(6, "rear", 5, 1, -9));
    CHECK(names_of(load_content("a.step", nested)) == std::vector<std::string>{"pin (front/left)", "pin (rear/left)"});

    const std::string bodies = step(product(2, "frame", "#70,#79") + tip + "#79=TESSELLATED_SOLID('rail',(#71),$);\n");
    CHECK(names_of(load_content("a.step", bodies)) == std::vector<std::string>{"frame/tip", "frame/rail"});
}

TEST_CASE("A STEP operator may turn, scale and mirror, in a relationship or a mapped item") {
    Random random;
    for (int trial = 0; trial < 24; ++trial) {
        const auto vector = [&] { return Vec3{random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)}; };
        const auto text = [](const Vec3& v) { return fmt::format("({},{},{})", v.x, v.y, v.z); };
        const Vec3 z = normalize(vector()), x = normalize(cross(z, vector())), origin = vector();
        const Vec3 y = cross(z, x) * (trial % 2 ? -1.0 : 1.0);
        const std::string map =
            fmt::format("#30=CARTESIAN_TRANSFORMATION_OPERATOR_3D('','',$,#31,#32,#34,2.,#33);#31=DIRECTION('',{});"
                        "#32=DIRECTION('',{});#33=DIRECTION('',{});#34=CARTESIAN_POINT('',{});\n",
                        text(x), text(y), text(z), text(origin));
        const std::string related = product(1, "top", "#3", 2) + occurrence(3, "", 1, 2);
        const std::string ways[] = {related, with_replaced(related, "TRANSFORMATION(#39)", "TRANSFORMATION(#30)"),
                                    product(1, "top", "#35", 2) +
                                        "#35=MAPPED_ITEM('',#36,#30);#36=REPRESENTATION_MAP(#3,#21);\n"};
        const LoadedParts loaded = load_content("a.step", step(ways[trial % 3] + map + pin));
        REQUIRE(loaded.parts.size() == 1);
        Aabb box;
        for (const Vec3& corner : {Vec3{0}, x, 2.0 * y, 3.0 * z})
            box.include(1000.0 * origin + 2.0 * corner);
        check_bounds(loaded.parts[0], box.min, box.max);
        CHECK(signed_volume(loaded.parts[0].mesh) == doctest::Approx(8));
    }
}

TEST_CASE("Whatever STEP entity is lost or damaged, no part goes missing or astray in silence") {
    for (std::size_t at = pair.find("\n#"); at != pair.npos; at = pair.find("\n#", at + 1)) {
        const std::size_t end = pair.find(';', at), bracket = pair.find('(', at);
        for (const std::string& text : {std::string{pair}.erase(at, end + 1 - at), std::string{pair}.erase(bracket, 1),
                                        std::string{pair}.erase(pair.find('=', at), 1)}) {
            INFO(text.substr(at, 80));
            try {
                const LoadedParts loaded = load_content("a.step", text);
                if (!loaded.warnings.empty())
                    continue;
                REQUIRE(loaded.parts.size() == 2);
                check_bounds(loaded.parts[0], {-5, 0, 0}, {-4, 2, 3});
                check_bounds(loaded.parts[1], {5, 0, 0}, {6, 2, 3});
            } catch (const Error& error) {
                CHECK(std::string_view{error.what()}.find("a.step:") != std::string::npos);
            }
        }
    }
    check_refused("a.step", step(product(1, "top") + pin + placed(3, "", 1, 2, 0) + placed(4, "", 2, 2, 0)),
                  "may contain itself");
}

TEST_CASE("A STEP assembly finds its parts in other files, and a folder gives each once") {
    const auto referring = [](const std::string& name) {
        return step(product(1, "pair") + product(2, "pin") + placed(3, "", 1, 2, -5) + placed(4, "", 1, 2, 5) +
                    "#8=DOCUMENT_FILE('" + name + "','','',$,'',$);#9=APPLIED_DOCUMENT_REFERENCE(#8,'',(#20));\n");
    };
    const TemporaryFolder folder;
    folder.write("pin.stp", step(product(2, "MASTER", "#70") + tip));
    for (const char* name : {"pin.stp", "PIN.STP", R"(C:\\work\\pin.stp)"}) {
        const std::string top = folder.write("top.step", referring(name));
        for (const std::string& path : {top, folder.path()}) {
            const LoadedParts loaded = load_parts({path});
            REQUIRE(names_of(loaded) == std::vector<std::string>{"pin", "pin (2)"});
            check_bounds(loaded.parts[1], {5, 0, 0}, {6, 2, 3});
        }
    }
    check_refused("a.step", referring("gone.stp"), "gone.stp: no such file");
    check_refused("a.step", referring("a.step"), "");
}

TEST_CASE("STEP may be compressed with gzip or ZIP") {
    const auto gzip = [](const std::string& text) {
        std::string bytes{"\x1f\x8b\x08\0\0\0\0\0\0\3\1", 11}; // One block, stored as it is.
        store_number(bytes, static_cast<std::uint16_t>(text.size()));
        store_number(bytes, static_cast<std::uint16_t>(~text.size()));
        store_number(bytes += text, zip_checksum(text));
        store_number(bytes, static_cast<std::uint32_t>(text.size()));
        return bytes;
    };
    for (const std::string& bytes :
         {gzip(pair), gzip(pair.substr(0, 99)) + gzip(pair.substr(99)), zip_of({{"pair.stp", pair}})})
        CHECK(load_content("a.stpZ", bytes).parts.size() == 2);
    check_refused("a.stpZ", gzip(pair).substr(0, 500), "truncated");
    check_refused("a.stpZ", with_replaced(gzip(pair), "left", "loft"), "damaged");
}

} // namespace
} // namespace carom
