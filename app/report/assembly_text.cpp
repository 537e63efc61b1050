#include "app/report/instructions.h"
#include "app/report/path_wording.h"
#include "scenes/io/output_file.h"
#include "scenes/io/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

namespace carom::inline report {
namespace {

/// Past these many parts, first the negative directions and then all the matrices are left to JSON and CSV.
constexpr int most_for_both_ways = 20, most_for_matrices = 100;

void write_heading(OutputFile& output, const AssemblyReport& report) {
    output.write(fmt::format("{}: {}, {}\nTolerance {}{}, {} method, {:.3f} s\n", printable(report.title),
                             counted(report.loaded.parts.size(), "part"), counted(report.triangles(), "triangle"),
                             report.length(report.analysis.tolerance),
                             report.options.tolerance ? "" : " (chosen from the parts)",
                             name_of(report.analysis.method), report.analysis.total_seconds));
}

/// Each is indented under the subassemblies that hold it.
void write_parts(OutputFile& output, const AssemblyReport& report) {
    output.write("\nParts\n");
    std::span<const Branch> open;
    for (int part = 0; part < std::ssize(report.loaded.parts); ++part) {
        const std::vector<Branch>& branches = report.loaded.parts[part].branches;
        for (auto branch = std::ranges::mismatch(branches, open).in1; branch != branches.end(); ++branch)
            output.write(fmt::format("{:{}}{}/{}\n", "", 6 + 2 * (branch - branches.begin()), branch->name,
                                     std::ranges::count(report.options.units, branch->kind) > 0 ? " [unit]" : ""));
        open = branches;
        const std::string role = report.role(part);
        output.write(fmt::format("{:4}  {}{}{}\n", part, std::string(2 * branches.size(), ' '), report.name(part),
                                 role.empty() ? "" : " [" + role + "]"));
    }
}

/// A heading and a line for each item, if there are any.
template <class Items, class Describe>
void write_list(OutputFile& output, std::string_view heading, const Items& items, const Describe& describe) {
    if (!items.empty())
        output.write(fmt::format("\n{}\n", heading));
    for (const auto& item : items)
        output.write(fmt::format("  {}\n", describe(item)));
}

void write_matrix(OutputFile& output, const AssemblyReport& report, int index) {
    const InterferenceMatrix& matrix = report.analysis.matrices[index];
    const char* gap = matrix.size <= 40 ? " " : "";
    std::string tens = "     ", ones = tens;
    for (int column = 0; column < matrix.size; ++column) {
        tens += fmt::format("{}{}", gap, column > 0 && column % 10 == 0 ? std::to_string(column / 10) : " ");
        ones += fmt::format("{}{}", gap, column % 10);
    }
    tens.erase(tens.find_last_not_of(' ') + 1);
    output.write(fmt::format("\nAlong {}\n{}{}\n", report.direction(index), tens.empty() ? "" : tens + "\n", ones));
    for (int row = 0; row < matrix.size; ++row) {
        std::string line = fmt::format("{:4} ", row);
        for (int column = 0; column < matrix.size; ++column)
            line += fmt::format("{}{}", gap, row == column ? '\\' : ".12"[static_cast<int>(matrix.at(row, column))]);
        output.write(fmt::format("{}  {}\n", line, report.name(row)));
    }
}

void write_matrices(OutputFile& output, const AssemblyReport& report) {
    const auto count = std::ssize(report.loaded.parts);
    if (report.matrices_ahead == std::ssize(report.analysis.matrices))
        return;
    if (count > most_for_matrices) {
        output.write("\nThe matrices are too large to print: use --format json, csv or html.\n");
        return;
    }
    output.write("\nThe part of each row slides past the part of each column: 2 collision, 1 contact, . free.\n");
    if (count > most_for_both_ways)
        output.write("For the opposite direction, read down the columns.\n");
    const int step = count > most_for_both_ways ? 2 : 1;
    for (int index = report.matrices_ahead; index < std::ssize(report.analysis.matrices); index += step)
        write_matrix(output, report, index);
}

void write_steps(OutputFile& output, const AssemblyReport& report) {
    const Instructions instructions{report};
    if (!report.analysis.sequence.empty())
        output.write("\nDisassembly order (reverse it to assemble)\n");
    for (const Stage& stage : instructions.stages())
        output.write(fmt::format("{:>7}. {}\n",
                                 stage.count == 1 ? std::to_string(stage.first + 1)
                                                  : fmt::format("{}-{}", stage.first + 1, stage.first + stage.count),
                                 instructions.removal_text(stage)));
}

void write_findings(OutputFile& output, const AssemblyReport& report) {
    const AssemblyAnalysis& analysis = report.analysis;
    const auto described = [&](const auto& item) { return report.describe(item); };
    const std::vector<Overlap> overlaps = report.listed_overlaps(report.listing);
    write_list(output,
               overlaps.size() == analysis.overlaps.size()
                   ? "Overlaps at rest"
                   : fmt::format("Overlaps at rest ({} of {})", overlaps.size(), analysis.overlaps.size()),
               overlaps, described);
    for (const StuckGroup& group : analysis.stuck)
        write_list(output, fmt::format("Stuck: {}\n{}", report.names(group.parts), reason_text(group.reason)),
                   group.blockages, [&](const Blockage& blockage) {
                       return fmt::format("{} is least blocked along {}, by {}", report.name(blockage.part),
                                          report.direction(blockage.matrix), report.names(blockage.blockers));
                   });
    write_list(output, "No room for a tool", analysis.cramped, described);
    const auto gap_text = [&](std::string_view from, std::string_view to, const Clearance& gap) {
        return fmt::format("{} and {}: {} at {}", from, to,
                           gap.distance > 0 ? report.length(gap.distance) + " apart" : "touching",
                           brief_text(gap.points[0]));
    };
    write_list(output, "Clearances", analysis.clearances,
               [&](const Clearance& gap) { return gap_text(report.name(gap.first), report.name(gap.second), gap); });
    write_list(output, "Measured", report.measurements,
               [&](const Measurement& m) { return gap_text(m.ends[0], m.ends[1], m.gap); });
    write_list(output, "Declared fastenings", analysis.fastenings, described);
    write_list(output,
               "Suggested fastenings (declare them with --thread A,B or --press A,B, or all with --accept-suggested)",
               analysis.suggested_fastenings, described);
    write_list(output, "Suggested flexible parts (declare them with --flexible PART)", analysis.suggested_flexible,
               [&](int part) { return report.name(part); });
    write_list(output, "Suggested units (declare them with --unit NAME)", analysis.suggested_units, std::identity{});
}

} // namespace

void write_assembly_text_ahead(OutputFile& output, const AssemblyReport& report) {
    write_heading(output, report);
    output.write(fmt::format("\n{}\n", report.early_verdict()));
    write_parts(output, report);
    write_matrices(output, report);
    output.write("\nSearching for paths. Ctrl-C stops, and --search-effort 0 skips the search.\n");
    output.flush();
}

void write_assembly_text(OutputFile& output, const AssemblyReport& report) {
    if (report.matrices_ahead == 0)
        write_heading(output, report);
    const std::string verdict = fmt::format("\n{}\n{}", report.verdict(),
                                            report.comparison ? comparison_verdict(*report.comparison) + "\n" : "");
    output.write(verdict);
    if (report.comparison)
        write_list(output, "Changes", report.comparison_lines(), std::identity{});
    write_findings(output, report);
    write_steps(output, report);
    std::vector<Item> repeated = report.analysis.items;
    std::erase_if(repeated, [](const Item& item) { return item.parts.size() < 2; });
    write_list(output, "Equal parts", repeated, [&](const Item& item) {
        return fmt::format("{} × {}: {}", item.parts.size(), item.name, report.names(item.parts, 3));
    });
    if (report.matrices_ahead == 0)
        write_parts(output, report);
    write_matrices(output, report);
    // A terminal shows the end.
    output.write(verdict);
}

} // namespace carom::inline report
