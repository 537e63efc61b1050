#include "app/report/assembly_html.h"

#include "app/report/path_wording.h"
#include "app/report/viewer_data.h"
#include "scenes/assembly/part_choice.h"
#include "scenes/io/output_file.h"
#include "scenes/io/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace carom {
std::span<const std::pair<std::string_view, std::string_view>> embedded_report_styles();
std::span<const std::pair<std::string_view, std::string_view>> embedded_report_scripts();
} // namespace carom

namespace carom::inline report {

namespace {

/// Past this many parts a matrix is drawn without names, and for the positive directions only.
constexpr int most_named_rows = 100, most_drawn_both_ways = 24;

/// Balloons are drawn over a picture that is `width` units wide, and their size is fixed in those.
std::string image(const Illustration& picture, std::string_view description, double width = 280) {
    if (picture.png.empty())
        return {};
    const Pixel size{width, 0.75 * width};
    std::string lines, numbers;
    for (const Balloon& balloon : picture.balloons) {
        const Pixel at = balloon.place * size, end = balloon.anchor * size;
        lines += fmt::format(R"(<line x1="{:.1f}" y1="{:.1f}" x2="{:.1f}" y2="{:.1f}"/>)", at.x, at.y, end.x, end.y);
        numbers += fmt::format(R"(<circle cx="{0:.1f}" cy="{1:.1f}" r="8.5"/><text x="{0:.1f}" y="{2:.1f}">{3}</text>)",
                               at.x, at.y, at.y + 3.5, balloon.number);
    }
    return fmt::format(
        R"(<div class="scene"><img alt="{}" src="data:image/png;base64,{}"><svg viewBox="0 0 {} {}">{}{}</svg></div>)",
        description, base64(picture.png), size.x, size.y, lines, numbers);
}

std::string image_at(const std::vector<Illustration>& pictures, std::size_t index, std::string_view description) {
    return index < pictures.size() ? image(pictures[index], description) : "";
}

std::string row(std::initializer_list<std::string> cells, std::string_view tag = "td") {
    std::string html = "<tr>";
    for (const std::string& cell : cells)
        html += fmt::format("<{0}>{1}</{0}>", tag, html_escape(cell));
    return html + "</tr>\n";
}

std::string table_head(std::initializer_list<std::string> titles) {
    return "<table><thead>" + row(titles, "th") + "</thead>"; // A printer repeats it on each page.
}

std::string section(std::string_view title, std::string_view hint) {
    return fmt::format("<h2>{}</h2><p class=\"hint\">{}</p>\n", title, hint);
}

/// Cells are ten units wide. A collision is a square and a contact a dot, so that neither depends on its colour.
std::string matrix_marks(const InterferenceMatrix& matrix) {
    std::string rules, itself, contacts, collisions;
    const int side = 10 * matrix.size;
    for (int moving = 0; moving < matrix.size; ++moving) {
        rules += fmt::format("M0 {0}h{1}M{0} 0v{1}", 10 * moving, side);
        itself += fmt::format("M{0} {0}h10v10h-10z", 10 * moving);
        for (int fixed = 0; fixed < matrix.size; ++fixed) {
            if (matrix.at(moving, fixed) == Interference::collision)
                collisions += fmt::format("M{} {}h8v8h-8z", 10 * fixed + 1, 10 * moving + 1);
            else if (matrix.at(moving, fixed) == Interference::contact)
                contacts += fmt::format("M{} {}a3 3 0 0 0 6 0a3 3 0 0 0-6 0", 10 * fixed + 2, 10 * moving + 5);
        }
    }
    return fmt::format(
        R"(<rect class="board" width="{0}" height="{0}"/><path class="itself" d="{1}"/>)"
        R"(<path class="rules" d="{2}"/><path class="contact" d="{3}"/><path class="collision" d="{4}"/>)",
        side, itself, rules, contacts, collisions);
}

class Page {
public:
    Page(OutputFile& output, const Instructions& instructions, const AssemblyPictures& pictures)
        : output_(output), instructions_(instructions), report_(instructions.report()), analysis_(report_.analysis),
          pictures_(pictures) {}

    void write() {
        output_.write(fmt::format("<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
                                  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                                  "<title>{}: assembly report</title>\n<style>\n{}</style></head>\n<body><main>\n",
                                  html_escape(report_.title), embedded_report_styles()[0].second));
        summary();
        comparison();
        stuck_groups();
        overlaps();
        clearances();
        advice();
        fastenings();
        parts_list();
        assembly_order();
        disassembly_order();
        matrices();
        parts();
        output_.write("<footer>Made with Carom " CAROM_VERSION ".</footer>\n</main>\n"
                      "<script id=\"viewer-data\" type=\"application/json\">");
        output_.write(viewer_data(instructions_));
        output_.write(
            fmt::format("</script>\n<script>\n{}</script></body></html>\n", embedded_report_scripts()[0].second));
    }

private:
    void summary() {
        if (!pictures_.assembled.png.empty())
            output_.write(
                fmt::format("<figure class=\"cover\">{}</figure>\n", image(pictures_.assembled, "Assembled")));
        output_.write(fmt::format("<p class=\"kicker\">Assembly report</p><h1>{}</h1>\n<p class=\"verdict {}\">{}</p>\n"
                                  "<dl class=\"facts\">",
                                  html_escape(report_.title), report_.passes() ? "good" : "bad",
                                  html_escape(report_.verdict())));
        const auto fact = [&](std::string_view name, const auto& value) {
            output_.write(fmt::format("<div><dt>{}</dt><dd>{}</dd></div>", name, value));
        };
        fact("Parts", report_.loaded.parts.size());
        fact("Triangles", report_.triangles());
        fact("Tolerance", report_.length(analysis_.tolerance));
        fact("Directions", analysis_.matrices.size());
        fact("Method", name_of(analysis_.method));
        output_.write("</dl>\n");
    }

    void list(std::string_view title, std::string_view hint, std::span<const std::string> lines) {
        if (lines.empty())
            return;
        output_.write(section(title, hint) + "<ul>");
        for (const std::string& line : lines)
            output_.write("<li>" + html_escape(line) + "</li>\n");
        output_.write("</ul>\n");
    }

    void comparison() {
        if (report_.comparison) {
            const std::vector<std::string> lines = report_.comparison_lines();
            list("Changes", comparison_verdict(*report_.comparison),
                 lines.empty() ? std::vector<std::string>{"Nothing differs."} : lines);
        }
    }

    void stuck_groups() {
        if (!analysis_.stuck.empty())
            output_.write(section(
                "Stuck groups", "Each part is listed with the direction in which the fewest others stand in its way."));
        for (std::size_t index = 0; index < analysis_.stuck.size(); ++index) {
            output_.write(fmt::format("<p>{}</p><div class=\"card\">", reason_text(analysis_.stuck[index].reason)) +
                          image_at(pictures_.stuck_groups, index, "The stuck parts") +
                          table_head({"Part", "Along", "Blocked by"}));
            for (const Blockage& blockage : analysis_.stuck[index].blockages)
                output_.write(row({report_.name(blockage.part), report_.direction(blockage.matrix),
                                   report_.names(blockage.blockers)}));
            output_.write("</table></div>\n");
        }
    }

    void overlaps() {
        const std::vector<Overlap> listed = report_.listed_overlaps(report_.listing);
        if (listed.empty())
            return;
        output_.write(
            section("Overlaps at rest", "These parts reach into each other where they stand. What they share is red.") +
            "<div class=\"grid\">");
        for (std::size_t index = 0; index < listed.size(); ++index)
            if (const std::string picture = image_at(pictures_.overlaps, index, "The overlap"); !picture.empty())
                output_.write(
                    fmt::format("<figure>{}<figcaption><b>{}</b></figcaption></figure>\n", picture,
                                html_escape(report_.names(std::array{listed[index].first, listed[index].second}))));
        output_.write("</div><p></p>" +
                      table_head({"Part", "Other part", "Depth", "Volume", "Deepest point", "State"}));
        for (const Overlap& overlap : listed)
            output_.write(row({report_.name(overlap.first), report_.name(overlap.second), report_.length(overlap.depth),
                               report_.volume(overlap.volume), brief_text(overlap.point), report_.excuse(overlap)}));
        output_.write("</table>\n");
    }

    void clearances() {
        if (analysis_.clearances.empty() && report_.measurements.empty())
            return;
        output_.write(section("Clearances",
                              report_.options.clearance
                                  ? "The pairs that are nearer than " + report_.length(*report_.options.clearance) + "."
                                  : "") +
                      table_head({"From", "To", "Gap", "At"}));
        for (const auto& [ends, gap] : report_.measurements)
            output_.write(row({ends[0], ends[1], report_.length(gap.distance), brief_text(gap.points[0])}));
        for (const Clearance& gap : analysis_.clearances)
            output_.write(row({report_.name(gap.first), report_.name(gap.second), report_.length(gap.distance),
                               brief_text(gap.points[0])}));
        output_.write("</table>\n");
    }

    void advice() {
        std::vector<std::string> cramped, flexible;
        for (const CrampedHead& head : analysis_.cramped)
            cramped.push_back(report_.describe(head));
        for (const int part : analysis_.suggested_flexible)
            flexible.push_back(report_.name(part));
        list("No room for a tool", "No socket, spanner or key can turn these when their step comes.", cramped);
        list("Suggested flexible parts", "These would come off if they could spring.", flexible);
        list("Suggested units", "These subassemblies clash or are stuck inside, as bought parts often are.",
             analysis_.suggested_units);
    }

    void fastenings() {
        if (analysis_.fastenings.empty() && analysis_.suggested_fastenings.empty())
            return;
        output_.write(section("Threads and press fits", "A declared pair does not block itself along its axis. "
                                                        "A suggested one still does, until it is declared.") +
                      table_head({"Fastening", "State"}));
        for (const Fastening& fastening : analysis_.fastenings)
            output_.write(row({report_.describe(fastening), "declared"}));
        for (const Fastening& fastening : analysis_.suggested_fastenings)
            output_.write(row({report_.describe(fastening), "suggested"}));
        output_.write("</table>\n");
    }

    void parts_list() {
        output_.write(
            section("Parts list", "Parts of equal shape are one item. The balloons in the pictures give its number."));
        if (!pictures_.exploded.png.empty())
            output_.write(fmt::format("<div class=\"grid full\"><figure>{}</figure></div><p></p>\n",
                                      image(pictures_.exploded, "Taken apart", 600)));
        output_.write(table_head({"Item", "Name", "Quantity", "Parts"}));
        for (const Item& item : analysis_.items)
            output_.write(
                row({std::to_string(instructions_.item_number(item.parts[0])), item.name,
                     std::to_string(item.parts.size()), item.parts.size() > 1 ? report_.names(item.parts, 4) : ""}));
        output_.write("</table>\n");
    }

    void assembly_order() {
        const std::vector<Stage>& stages = instructions_.stages();
        const bool upside_down = std::ranges::count(analysis_.sequence, true, &DisassemblyStep::turn_over) % 2 != 0;
        output_.write(section(
            "Assembly", stages.empty() ? ""
                                       : html_escape(fmt::format("The base is {}.{}", report_.name(*analysis_.base),
                                                                 upside_down ? " Begin with it upside down." : ""))));
        output_.write(
            R"(<figure id="viewer"><canvas title="Drag to turn, with Shift to move; the wheel zooms"></canvas><figcaption>)"
            R"(<button data-by="-1">Back</button><button name="play">Play</button><button data-by="1">Next</button>)"
            R"(<output></output><input type="range" max="1" step="any" aria-label="Share of the step">)"
            "</figcaption></figure>\n<div class=\"grid\">");
        for (std::size_t number = 1; number <= stages.size(); ++number) {
            const Stage& stage = stages[stages.size() - number];
            output_.write(fmt::format(
                R"(<figure id="step-{0}">{1}<figcaption><span class="number">{0}</span><div><b>{2}</b>)"
                R"(<small>{3}</small></div><button data-step="{0}">Play</button></figcaption></figure>)"
                "\n",
                number, image_at(pictures_.stages, number - 1, fmt::format("Step {}", number)),
                html_escape(instructions_.fitting_title(stage)), html_escape(instructions_.fitting_text(stage))));
        }
        output_.write("</div>\n");
    }

    void disassembly_order() {
        if (analysis_.sequence.empty())
            return;
        output_.write(section("Disassembly order", "The same steps, backwards.") + "<ol>");
        for (const Stage& stage : instructions_.stages())
            output_.write("<li>" + html_escape(instructions_.removal_text(stage)) + "</li>\n");
        output_.write("</ol>\n");
    }

    void matrix(int index) {
        const InterferenceMatrix& along = analysis_.matrices[index];
        const int side = 10 * along.size, label_width = along.size <= most_named_rows ? 80 : 0;
        std::string labels;
        for (int part = 0; part < along.size && label_width > 0; ++part)
            labels += fmt::format(
                R"(<text x="{1}" y="-3" text-anchor="middle">{0}</text><text x="-3" y="{2}" text-anchor="end">{0}</text>)"
                R"(<text x="{3}" y="{2}">{4}</text>)",
                part, 10 * part + 5, 10 * part + 7, side + 4, html_escape(report_.name(part)));
        output_.write(fmt::format("<figure><figcaption><b>Along {}</b></figcaption>"
                                  "<svg role=\"img\" viewBox=\"-12 -10 {} {}\">{}{}</svg></figure>\n",
                                  report_.direction(index), side + 12 + label_width, side + 10, matrix_marks(along),
                                  labels));
    }

    void matrices() {
        const bool both_ways = std::ssize(report_.loaded.parts) <= most_drawn_both_ways;
        const auto key = [](std::string_view mark) {
            return fmt::format(
                R"(<svg class="key" viewBox="0 0 10 10"><rect class="board" width="10" height="10"/>{}</svg>)", mark);
        };
        output_.write(section(
            "Interference matrices",
            fmt::format("The part of each row slides past the part of each column.{} {}collision {}contact {}free",
                        both_ways ? "" : " For the opposite direction, read down the columns.",
                        key(R"(<path class="collision" d="M1 1h8v8h-8z"/>)"),
                        key(R"(<circle class="contact" cx="5" cy="5" r="3"/>)"), key(""))));
        output_.write(both_ways ? "<div class=\"grid wide\">" : "<div class=\"grid full\">");
        for (int index = 0; index < std::ssize(analysis_.matrices); index += both_ways ? 1 : 2)
            matrix(index);
        output_.write("</div>\n");
    }

    void parts() {
        output_.write(section("Parts", report_.loaded.unit().empty() ? "Lengths are in the files' own unit."
                                                                     : "Lengths are in millimetres.") +
                      table_head({"No.", "Name", "Size", "Triangles", "Role"}));
        for (int part = 0; part < std::ssize(report_.loaded.parts); ++part) {
            const TriangleMesh& mesh = report_.loaded.parts[part].mesh;
            const Vec3 size = mesh.bounds().size();
            output_.write(row({std::to_string(part), part_path(report_.loaded.parts[part]),
                               fmt::format("{:.4g} × {:.4g} × {:.4g}", size.x, size.y, size.z),
                               std::to_string(mesh.triangles.size()), report_.role(part)}));
        }
        output_.write("</table>\n");
        list("Warnings", "From reading the parts.", report_.loaded.warnings);
        list("Notes", "From the analysis.", analysis_.notes);
    }

    OutputFile& output_;
    const Instructions& instructions_;
    const AssemblyReport& report_;
    const AssemblyAnalysis& analysis_;
    const AssemblyPictures& pictures_;
};

} // namespace

void write_assembly_html(OutputFile& output, const Instructions& instructions, const AssemblyPictures& pictures) {
    Page{output, instructions, pictures}.write();
}

} // namespace carom::inline report
