#include "scenes/format/table_readers.h"
#include "scenes/io/text.h"

namespace carom::inline scenes {

SceneParameter read_parameter(const TomlTable& table) {
    table.allow({"name", "value", "range", "step", "unit", "label"});
    const TomlValue value = table.at("value");
    SceneParameter parameter{.name = table.at("name").text(), .value = value.number()};
    if (value.is_text() && !parse_number(value.text()))
        parameter.formula = value.text();
    if (const auto range = table.find("range"))
        parameter.range = {range->list(2, 2)[0].number(), range->list(2, 2)[1].number()};
    table.read("step", parameter.step);
    table.read("unit", parameter.unit);
    table.read("label", parameter.label);
    return checked(table, parameter);
}

std::string read_formula(const TomlValue& value) {
    if (!value.is_text())
        return format_number(value.number());
    const auto number = parse_number(value.text());
    return number ? format_number(*number) : value.text();
}

SceneMeasure read_measure(const TomlTable& table) {
    table.allow({"name", "value", "unit", "theory", "when", "keep"});
    SceneMeasure measure{.name = table.at("name").text(), .value = read_formula(table.at("value"))};
    table.read("unit", measure.unit);
    if (const auto theory = table.find("theory"))
        measure.theory = read_formula(*theory);
    table.read("when", measure.when);
    read_word(table, "keep", measure.keep);
    return measure;
}

ScenePlot read_plot(const TomlTable& table) {
    table.allow({"x", "y"});
    ScenePlot plot;
    table.read("x", plot.x);
    const TomlValue curves = table.at("y");
    for (const TomlValue& curve : curves.is_list() ? curves.list() : std::vector{curves})
        plot.y.push_back(curve.is_text() ? curve.text() : read_formula(curve));
    return plot;
}

Meter read_meter(const TomlTable& table) {
    table.allow({"kind", "points", "bodies", "label"});
    Meter meter{static_cast<MeterKind>(table.at("kind").choice(words_for(MeterKind{})))};
    const std::size_t count = pin_count(meter.kind);
    for (const TomlValue& point : table.at("points").list(count, count))
        meter.pins.push_back({"", point.vector()});
    for (std::size_t k = 0; k < count && table.find("bodies"); ++k)
        meter.pins[k].body = table.at("bodies").list(count, count)[k].text();
    table.read("label", meter.label);
    return checked(table, meter);
}

Handout read_handout(const TomlTable& table) {
    table.allow({"topic", "question", "paused", "locked", "overlays", "diagrams", "flash"});
    Handout handout;
    table.read("topic", handout.topic);
    table.read("question", handout.question);
    table.read("paused", handout.paused);
    table.read("locked", handout.locked);
    table.read("overlays", handout.overlays);
    table.read("diagrams", handout.diagrams);
    table.read("flash", handout.flash);
    return checked(table, handout);
}

} // namespace carom::inline scenes
