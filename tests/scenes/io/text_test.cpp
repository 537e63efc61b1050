#include "collision/base/random.h"
#include "scenes/io/input_file.h"
#include "scenes/io/json_writer.h"
#include "scenes/io/text.h"

#include <doctest/doctest.h>

#include <bit>

namespace carom {
namespace {

using namespace std::string_literals;

TEST_CASE("Text decodes to UTF-8 with plain line ends") {
    CHECK(decode_text("\xef\xbb\xbfé\r\nb\rc\n") == "é\nb\nc\n");
    CHECK(decode_text("\xff\xfe\xe9\0\x3d\xd8\0\xde\r\0\n\0"s) == "é😀\n");
    CHECK(decode_text("\xfe\xff\0\xe9\xd8\x3d\0z"s) == "é\ufffdz");
    CHECK(decode_text("v\0 \0\xe9\0"s) == "v é");
    CHECK(decode_text("\0v\0 \0\xe9"s) == "v é");
    CHECK(decode_text("caf\xe9 \x80 \x93x\x94") == "café € “x”");
    CHECK(decode_text("").empty());
    CHECK(valid_utf8("\xf5\x80\x80\x80 \x81 é\xe9") == "õ€€€ \ufffd éé");
    for (std::size_t length = 250; length < 260; ++length)
        CHECK(valid_utf8(std::string(length, 'a') + "😀") == std::string(length, 'a') + "😀");
    CHECK(shortened("é😀z", 2) == "é😀");
    CHECK(valid_utf8("\xc0\xaf \xed\xa0\xa0 \xe2\x82") == "À¯ í\u00a0\u00a0 â‚");
}

TEST_CASE("Numbers parse whole or not at all") {
    CHECK(parse_number("+1.5e3") == 1500);
    CHECK(parse_number("-.5") == -0.5);
    for (const char* bad : {"", "+", "+-1", "1 ", "1,5", "1m", "nan", "inf", "1e999", "0x10"})
        CHECK(!parse_number(bad));
    CHECK(parse_integer("-12") == -12);
    CHECK(!parse_integer("1.0"));
    CHECK(!parse_integer("99999999999999999999"));
    CHECK(counted(1, "part") == "1 part");
    CHECK(counted(1234567, "body", "bodies") == "1,234,567 bodies");
}

TEST_CASE("The nearest word is the one that was meant") {
    const std::string_view known[] = {"mass", "name", "position", "radius", "restitution", "rotation", "size", "spin"};
    CHECK(nearest_word("raduis", known) == "radius");
    CHECK(nearest_word("Restituton", known) == "restitution");
    CHECK(nearest_word("pos", known) == "position");
    CHECK(nearest_word("x", {}).empty());
    CHECK(edit_distance("simluate", "simulate") == 1);
}

TEST_CASE("Users' text stays text") {
    CHECK(csv_field("plain") == "plain");
    CHECK(csv_field("a,\"b\"\n") == "\"a,\"\"b\"\"\n\"");
    CHECK(csv_field("=1+2") == "'=1+2");
    CHECK(csv_field(" @SUM(A1)") == "' @SUM(A1)");
    CHECK(html_escape("<a b='&\"'>") == "&lt;a b=&#39;&amp;&quot;&#39;&gt;");
    CHECK(printable("a\x1b[2J\nb\u009b") == "a?[2J b?");
    CHECK(cited(std::string(100, '\xe9')).size() == 2 * 60 + 5);
}

TEST_CASE("JSON has its commas and escapes") {
    std::string text;
    JsonWriter json{text};
    json.begin_object().field("na\"me", "a\\\n\x1f\xe9").field("on", true).key("list").begin_array();
    json.value(3).new_line().value(Quat{1, 0, 0, 0}).value(infinity).value(-0.0).array(std::array{1.5, 1e300});
    json.begin_object().end_object().end_array().end_object();
    CHECK(text ==
          "{\"na\\\"me\":\"a\\\\\\u000a\\u001fé\",\"on\":true,\"list\":[3,\n[1,0,0,0],null,-0.0,[1.5,1e+300],{}]}\n");
}

TEST_CASE("JSON numbers read back to the same bits") {
    Random random;
    for (int i = 0; i < 2000; ++i) {
        const auto number = std::bit_cast<double>(random.bits());
        std::string text;
        JsonWriter{text}.value(number);
        CHECK((std::isfinite(number) ? std::strtod(text.c_str(), nullptr) == number : text == "null"));
    }
}

} // namespace
} // namespace carom
