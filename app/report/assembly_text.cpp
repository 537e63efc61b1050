#include "app/report/assembly_report.h"
#include "scenes/io/output_file.h"
#include "scenes/io/text.h"

#include <fmt/core.h>

namespace carom::inline report {
namespace {

/// Past these many parts, first the negative directions and then all the matrices are left to JSON and CSV.
constexpr int most_for_both_ways = 20, most_for_matrices = 100;

void write_heading(OutputFile& output, const AssemblyReport& report) {
    output.write(fmt::format("{}: {}, {}\nTolerance {}{}, {} method, {:.3f} s\n\nParts\n", printable(report.title),
                             counted(report.loaded.parts.size(), "part"), counted(report.triangles(), "triangle"),
                             report.length(report.analysis.tolerance),
                             report.options.tolerance ? "" : " (chosen from the parts)",
                             name_of(report.analysis.method), report.analysis.total_seconds));
    for (int part = 0; part < std::ssize(report.loaded.parts); ++part) {
        const std::string role = report.role(part);
        output.write(fmt::format("{:4}  {}{}\n", part, report.name(part), role.empty() ? "" : " [" + role + "]"));
    }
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
    if (count > most_for_matrices) {
        output.write("\nThe matrices are too large to print: use --format json, csv or html.\n");
        return;
    }
    output.write("\nThe part of each row slides past the part of each column: 2 collision, 1 contact, . free.\n");
    if (count > most_for_both_ways)
        output.write("For the opposite direction, read down the columns.\n");
    for (int index = 0; index<std::ssize(report.analysis.matrices); index += count> most_for_both_ways ? 2 : 1)
        write_matrix(output, report, index);
}

void write_order(OutputFile& output, const AssemblyReport& report) {
    if (!report.analysis.sequence.empty())
        output.write("\nDisassembly order (reverse it to assemble)\n");
    int number = 0;
    for (const DisassemblyStep& step : report.analysis.sequence)
        output.write(fmt::format("{:4}. Move {}{} along {}, away from {}\n", ++number, report.names(step.move),
                                 step.move.size() > 1 ? " together" : "", report.direction(step.matrix),
                                 step.from.size() <= 3 ? report.names(step.from) : counted(step.from.size(), "part")));
    for (const StuckGroup& group : report.analysis.stuck) {
        output.write(fmt::format("\nStuck: {}\n", report.names(group.parts)));
        for (const Blockage& blockage : group.blockages)
            output.write(fmt::format("  {} is least blocked along {}, by {}\n", report.name(blockage.part),
                                     report.direction(blockage.matrix), report.names(blockage.blockers)));
    }
}

void write_overlaps(OutputFile& output, const AssemblyReport& report) {
    if (!report.analysis.overlaps.empty())
        output.write("\nOverlaps at rest\n");
    for (const Overlap& overlap : report.analysis.overlaps)
        output.write(fmt::format("  {} and {}: {} deep at {}{}\n", report.name(overlap.first),
                                 report.name(overlap.second), report.length(overlap.depth), brief_text(overlap.point),
                                 overlap.fastened ? ", declared" : ""));
}

void write_fastenings(OutputFile& output, const AssemblyReport& report, std::span<const Fastening> fastenings,
                      std::string_view heading) {
    if (!fastenings.empty())
        output.write(fmt::format("\n{}\n", heading));
    for (const Fastening& fastening : fastenings)
        output.write(fmt::format("  {}\n", report.describe(fastening)));
}

} // namespace

void write_assembly_text(OutputFile& output, const AssemblyReport& report) {
    write_heading(output, report);
    write_matrices(output, report);
    write_order(output, report);
    write_overlaps(output, report);
    write_fastenings(output, report, report.analysis.fastenings, "Declared fastenings");
    write_fastenings(
        output, report, report.analysis.suggested_fastenings,
        "Suggested fastenings (declare them with --thread A,B or --press A,B, or all with --accept-suggested)");
    output.write(fmt::format("\n{}\n", report.verdict()));
}

} // namespace carom::inline report
