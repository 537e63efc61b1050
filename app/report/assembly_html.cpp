#include "app/report/assembly_html.h"

#include "scenes/io/output_file.h"
#include "scenes/io/text.h"

#include <fmt/core.h>

namespace carom {
std::span<const std::pair<std::string_view, std::string_view>> embedded_report_styles();
}

namespace carom::inline report {

namespace {

/// Past this many parts a matrix is drawn without names, and for the positive directions only.
constexpr int most_named_rows = 100, most_drawn_both_ways = 24;

std::string base64(std::string_view bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (std::size_t start = 0; start < bytes.size(); start += 3) {
        const std::string_view group = bytes.substr(start, 3);
        unsigned bits = 0;
        for (std::size_t k = 0; k < group.size(); ++k)
            bits |= static_cast<unsigned>(static_cast<unsigned char>(group[k])) << (16 - 8 * k);
        for (std::size_t k = 0; k < 4; ++k)
            text += k <= group.size() ? digits[bits >> (18 - 6 * k) & 63U] : '=';
    }
    return text;
}

std::string image(std::string_view png, std::string_view description) {
    return png.empty() ? "" : fmt::format(R"(<img alt="{}" src="data:image/png;base64,{}">)", description, base64(png));
}

std::string_view picture_of(const std::vector<std::string>& pictures, std::size_t index) {
    return index < pictures.size() ? pictures[index] : std::string_view{};
}

std::string row(std::initializer_list<std::string> cells, std::string_view tag = "td") {
    std::string html = "<tr>";
    for (const std::string& cell : cells)
        html += fmt::format("<{0}>{1}</{0}>", tag, html_escape(cell));
    return html + "</tr>\n";
}

std::string table_head(std::initializer_list<std::string> titles) {
    return "<table>" + row(titles, "th");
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
    Page(OutputFile& output, const AssemblyReport& report, const AssemblyPictures& pictures)
        : output_(output), report_(report), analysis_(report.analysis), pictures_(pictures) {}

    void write() {
        output_.write(fmt::format("<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
                                  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                                  "<title>{}: assembly report</title>\n<style>\n{}</style></head>\n<body><main>\n",
                                  html_escape(report_.title), embedded_report_styles()[0].second));
        summary();
        stuck_groups();
        overlaps();
        fastenings();
        order();
        matrices();
        parts();
        output_.write("<footer>Made with Carom " CAROM_VERSION ".</footer>\n</main></body></html>\n");
    }

private:
    void summary() {
        output_.write(fmt::format("<p class=\"kicker\">Assembly report</p><h1>{}</h1>\n<p class=\"verdict {}\">{}</p>\n"
                                  "<dl class=\"facts\">",
                                  html_escape(report_.title), report_.passes() ? "good" : "bad", report_.verdict()));
        const auto fact = [&](std::string_view name, const auto& value) {
            output_.write(fmt::format("<div><dt>{}</dt><dd>{}</dd></div>", name, value));
        };
        fact("Parts", report_.loaded.parts.size());
        fact("Triangles", report_.triangles());
        fact("Tolerance", report_.length(analysis_.tolerance));
        fact("Directions", analysis_.matrices.size());
        fact("Method", name_of(analysis_.method));
        output_.write("</dl>\n<div class=\"grid wide\">");
        for (const auto& [png, caption] :
             {std::pair{&pictures_.assembled, "Assembled"}, {&pictures_.exploded, "Taken apart"}})
            if (!png->empty())
                output_.write(fmt::format("<figure>{}<figcaption><b>{}</b></figcaption></figure>\n",
                                          image(*png, caption), caption));
        output_.write("</div>\n");
    }

    void stuck_groups() {
        if (!analysis_.stuck.empty())
            output_.write(section("Stuck groups", "No straight movement separates these parts. Each is listed with the "
                                                  "direction in which the fewest others stand in its way."));
        for (std::size_t index = 0; index < analysis_.stuck.size(); ++index) {
            output_.write("<div class=\"card\">" + image(picture_of(pictures_.stuck_groups, index), "The stuck parts") +
                          table_head({"Part", "Along", "Blocked by"}));
            for (const Blockage& blockage : analysis_.stuck[index].blockages)
                output_.write(row({report_.name(blockage.part), report_.direction(blockage.matrix),
                                   report_.names(blockage.blockers)}));
            output_.write("</table></div>\n");
        }
    }

    void overlaps() {
        if (analysis_.overlaps.empty())
            return;
        output_.write(section("Overlaps at rest", "These parts reach into each other where they stand.") +
                      table_head({"Part", "Other part", "Depth", "Deepest point", "Declared"}));
        for (const Overlap& overlap : analysis_.overlaps)
            output_.write(row({report_.name(overlap.first), report_.name(overlap.second), report_.length(overlap.depth),
                               brief_text(overlap.point), overlap.fastened ? "yes" : "no"}));
        output_.write("</table>\n");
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

    void order() {
        if (analysis_.sequence.empty())
            return;
        output_.write(section("Disassembly order", "To assemble, start from the last step and reverse each movement.") +
                      "<div class=\"grid\">");
        for (std::size_t index = 0; index < analysis_.sequence.size(); ++index) {
            const DisassemblyStep& step = analysis_.sequence[index];
            const std::string rest =
                step.from.size() <= 2 ? report_.names(step.from) : counted(step.from.size(), "part");
            output_.write(fmt::format("<figure>{}<figcaption><span class=\"number\">{}</span><div><b>{}</b>"
                                      "<small>{} {}, away from {}</small></div></figcaption></figure>\n",
                                      image(picture_of(pictures_.steps, index), fmt::format("Step {}", index + 1)),
                                      index + 1, html_escape(report_.names(step.move, 4)),
                                      step.move.size() > 1 ? "Together along" : "Along", report_.direction(step.matrix),
                                      html_escape(rest)));
        }
        output_.write("</div>\n");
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
            output_.write(row({std::to_string(part), report_.name(part),
                               fmt::format("{:.4g} × {:.4g} × {:.4g}", size.x, size.y, size.z),
                               std::to_string(mesh.triangles.size()), report_.role(part)}));
        }
        output_.write("</table>\n");
        if (report_.loaded.warnings.empty())
            return;
        output_.write(section("Warnings", "From reading the parts and making this report.") + "<ul>");
        for (const std::string& warning : report_.loaded.warnings)
            output_.write("<li>" + html_escape(warning) + "</li>\n");
        output_.write("</ul>\n");
    }

    OutputFile& output_;
    const AssemblyReport& report_;
    const AssemblyAnalysis& analysis_;
    const AssemblyPictures& pictures_;
};

} // namespace

void write_assembly_html(OutputFile& output, const AssemblyReport& report, const AssemblyPictures& pictures) {
    Page{output, report, pictures}.write();
}

} // namespace carom::inline report
