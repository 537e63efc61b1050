#include "scenes/format/toml_editor.h"

#include <doctest/doctest.h>

using namespace carom;

namespace {

TomlFields numbers(const std::vector<int>& values) {
    return TomlFields{}.add("a", values);
}

TomlFields item(const char* name, int size = 1) {
    return TomlFields{}.add("name", name).add("size", size, 1);
}

TomlFields items(std::vector<TomlFields> tables) {
    return TomlFields{}.add_section("top", TomlFields{}.add_sections("item", std::move(tables)));
}

} // namespace

TEST_CASE("TOML editor: a list changes item by item") {
    const auto revised_list = [](const char* text, const std::vector<int>& after) {
        return revised_toml(text, numbers({1, 2, 3}), numbers(after));
    };
    CHECK_EQ(revised_list("a=[1.0,+2, 0x3] # c", {1, 7, 3}), "a=[1.0,7, 0x3] # c");
    CHECK_EQ(revised_list("a = [1.0, 2, 3]\n", {1, 2}), "a = [1.0, 2]\n");
    CHECK_EQ(revised_list("a = [1, 2, 3.0]\n", {3}), "a = [3.0]\n");
    CHECK_EQ(revised_list("a = [1, 2, 3.0]\n", {0, 1, 2, 3, 4}), "a = [0, 1, 2, 3.0, 4]\n");
    CHECK_EQ(revised_list("a = [1, 2, 3]\n", {}), "a = []\n");
    CHECK_EQ(revised_list("a = [\n\t1, # one\n\t2,\n\t3 # ] three\n]\n", {1, 3, 4, 5}),
             "a = [\n\t1, # one\n\t3, # ] three\n\t4,\n\t5\n]\n");
}

TEST_CASE("TOML editor: a table changes in the form that it has") {
    const auto label = [](int x, std::optional<int> y) {
        return TomlFields{}.add("t", TomlFields{}.add("x", x).add("y", y));
    };
    const TomlFields one = label(1, {}), two = label(5, 2);
    CHECK_EQ(revised_toml("t = {x=1}\n", one, two), "t = {x=5, y = 2}\n");
    CHECK_EQ(revised_toml("t = { y = 2, x = 5 }\n", two, one), "t = { x = 1 }\n");
    CHECK_EQ(revised_toml("t.x = 1\nu = 0\n", one, two), "t.x = 5\nt.y = 2\nu = 0\n");
    CHECK_EQ(revised_toml("[ 't' ]\n  \"\\u0078\" = 1\n\n[u]\n", one, two),
             "[ 't' ]\n  \"\\u0078\" = 5\n  y = 2\n\n[u]\n");
    CHECK_EQ(revised_toml("[t]\ny = 2 # why\nx = 5\n", two, one), "[t]\n# why\nx = 1\n");
}

TEST_CASE("TOML editor: the tables of a list are known again after others come and go") {
    const std::string text = "# A\n[[top.item]]\nname = 'a'\n\n[[top.item]]\nname = 'b'\nsize = 2 # big\n\n[other]\n";
    const TomlFields before = items({item("a"), item("b", 2)});
    CHECK_EQ(revised_toml(text, before, items({item("b"), item("c")})),
             "# A\n\n[[top.item]]\nname = 'b'\nsize = 1 # big\n\n[[top.item]]\nname = \"c\"\n\n[other]\n");
    CHECK_EQ(revised_toml(text, before, items({item("a", 3), item("d", 2)})),
             "# A\n[[top.item]]\nname = 'a'\nsize = 3\n\n[[top.item]]\nname = 'd'\nsize = 2 # big\n\n[other]\n");
    TomlFields with_key = before;
    with_key.entries()[0].tables[0].add("key", 1);
    CHECK_EQ(revised_toml(text, before, with_key), "# A\n[top]\nkey = 1\n\n" + text.substr(4));
    CHECK_EQ(revised_toml("top.item = [{name='a'}, {name='b', size=2}]", before, items({item("b", 2), item("c")})),
             "top.item = [{name='b', size=2}, { name = \"c\" }]");
}

TEST_CASE("TOML editor: line ends and the byte-order mark stay, and so does all of a file that has not changed") {
    const TomlFields before = numbers({1}), after = numbers({2}).add("b", 3);
    CHECK_EQ(revised_toml("\xef\xbb\xbf# é\r\na = [1]\r\n# end\n", before, after),
             "\xef\xbb\xbf# é\r\na = [2]\r\nb = 3\r\n# end\n");
    CHECK_EQ(revised_toml("# \xe9\na = [1]\n", before, after), "# é\na = [2]\nb = 3\n");
    CHECK_EQ(revised_toml("# \xe9\ra = [1]", before, before), "# \xe9\ra = [1]");
}
