#include "app/report/assembly_report.h"
#include "app/report/path_wording.h"
#include "scenes/io/output_file.h"
#include "scenes/io/text.h"
#include "scenes/parts/parts_json.h"

#include <fmt/core.h>

namespace carom::inline report {
namespace {

const char* fixing_name(Fixing fixing) {
    constexpr std::array names{"loose", "screwed", "screwed_on", "pressed", "sprung"};
    return names.at(static_cast<std::size_t>(fixing));
}

void write_matrices(JsonWriter& json, std::span<const InterferenceMatrix> matrices) {
    constexpr std::array sources{"axis", "user", "fastening", "found"};
    json.new_line().key("directions").begin_array();
    for (const InterferenceMatrix& matrix : matrices)
        json.begin_object()
            .field("name", matrix.name)
            .field("direction", matrix.direction)
            .field("source", sources.at(static_cast<std::size_t>(matrix.source)))
            .end_object();
    json.end_array().new_line().key("matrix").begin_object();
    for (const InterferenceMatrix& matrix : matrices) {
        json.new_line().key(matrix.name).begin_array();
        for (int row = 0; row < matrix.size; ++row) {
            json.new_line().begin_array();
            for (int column = 0; column < matrix.size; ++column)
                json.value(static_cast<int>(matrix.at(row, column)));
            json.end_array();
        }
        json.end_array();
    }
    json.end_object();
}

void write_path(JsonWriter& json, std::span<const PathLeg> path) {
    json.key("path").begin_array();
    for (const PathLeg& leg : path) {
        json.new_line().begin_object().key("parts").array(leg.parts).field("shift", leg.shift);
        if (leg.turn != 0)
            json.field("turn", leg.turn * 180 / pi).field("axis", leg.axis).field("through", leg.through);
        json.end_object();
    }
    json.end_array();
}

void write_order(JsonWriter& json, const AssemblyAnalysis& analysis) {
    json.new_line().key("sequence").begin_array();
    for (const DisassemblyStep& step : analysis.sequence) {
        json.new_line().begin_object().key("move").array(step.move).key("from").array(step.from);
        json.field("direction", step.direction);
        if (step.matrix >= 0)
            json.field("along", analysis.matrices[step.matrix].name);
        if (!step.path.empty())
            write_path(json, step.path);
        json.field("fixing", fixing_name(step.fixing))
            .field("repeats", step.repeats)
            .field("turn_over", step.turn_over)
            .key("hold")
            .array(step.hold);
        json.end_object();
    }
    json.end_array().new_line().key("stuck").begin_array();
    for (const StuckGroup& group : analysis.stuck)
        json.array(group.parts);
    json.end_array().key("stuck_reasons").begin_array();
    for (const StuckGroup& group : analysis.stuck)
        json.value(reason_name(group.reason));
    json.end_array().new_line().key("blockages").begin_array();
    for (const StuckGroup& group : analysis.stuck) {
        for (const Blockage& blockage : group.blockages) {
            json.new_line()
                .begin_object()
                .field("part", blockage.part)
                .field("along", analysis.matrices[blockage.matrix].name);
            json.key("blockers").array(blockage.blockers).end_object();
        }
    }
    json.end_array();
}

void write_overlaps(JsonWriter& json, std::string_view key, std::span<const Overlap> overlaps) {
    json.new_line().key(key).begin_array();
    for (const Overlap& overlap : overlaps) {
        json.new_line().begin_object().key("parts").array(std::array{overlap.first, overlap.second});
        json.field("depth", overlap.depth)
            .field("point", overlap.point)
            .field("fastened", overlap.fastened)
            .field("squeezed", overlap.squeezed)
            .field("accepted", overlap.accepted)
            .field("volume", overlap.volume)
            .end_object();
    }
    json.end_array();
}

void write_fastenings(JsonWriter& json, std::string_view key, std::span<const Fastening> fastenings) {
    json.new_line().key(key).begin_array();
    for (const Fastening& fastening : fastenings) {
        json.new_line().begin_object().key("parts").array(std::array{fastening.first, fastening.second});
        json.field("kind", name_of(fastening.kind)).field("axis", fastening.axis.value_or(Vec3{0})).end_object();
    }
    json.end_array();
}

void write_measures(JsonWriter& json, const AssemblyReport& report) {
    const auto write_gap = [&](const Clearance& gap) {
        json.field("distance", gap.distance).key("points").array(gap.points).end_object();
    };
    json.new_line().key("clearances").begin_array();
    for (const Clearance& gap : report.analysis.clearances) {
        json.new_line().begin_object().key("parts").array(std::array{gap.first, gap.second});
        write_gap(gap);
    }
    json.end_array().new_line().key("measurements").begin_array();
    for (const auto& [ends, gap] : report.measurements) {
        json.new_line().begin_object().key("between").array(ends);
        write_gap(gap);
    }
    json.end_array().new_line().key("items").begin_array();
    for (const Item& item : report.analysis.items)
        json.new_line().begin_object().field("name", item.name).key("parts").array(item.parts).end_object();
    json.end_array().new_line().key("cramped").begin_array();
    for (const CrampedHead& head : report.analysis.cramped)
        json.new_line()
            .begin_object()
            .field("part", head.part)
            .field("across_flats", head.across_flats)
            .key("blockers")
            .array(head.blockers)
            .end_object();
    json.end_array();
}

void write_comparison(JsonWriter& json, const Comparison& comparison) {
    constexpr std::array kinds{"added", "removed", "moved", "changed"};
    json.new_line()
        .key("comparison")
        .begin_object()
        .key("earlier_parts")
        .array(comparison.earlier_names)
        .key("changes")
        .begin_array();
    for (const PartChange& change : comparison.changes) {
        json.new_line().begin_object().field("kind", kinds.at(static_cast<std::size_t>(change.kind)));
        if (change.now >= 0)
            json.field("part", change.now);
        if (change.before >= 0)
            json.field("earlier_part", change.before);
        json.field("distance", change.distance).end_object();
    }
    json.end_array();
    write_overlaps(json, "new_clashes", comparison.new_clashes);
    write_overlaps(json, "deeper_clashes", comparison.deeper_clashes);
    write_overlaps(json, "gone_clashes", comparison.gone_clashes);
    json.end_object();
}

/// A spreadsheet would take "+x" for a formula, so directions are given as three numbers.
std::string csv_vector(const Vec3& v) {
    return fmt::format("{},{},{}", v.x, v.y, v.z);
}

std::string csv_part(const AssemblyReport& report, int part) {
    return fmt::format("{},{}", part, csv_field(report.name(part)));
}

void write_matrix_table(OutputFile& output, const AssemblyReport& report) {
    output.write("direction_x,direction_y,direction_z,moving,moving_name,fixed,fixed_name,entry\n");
    std::vector<std::string> parts;
    for (int part = 0; part < std::ssize(report.loaded.parts); ++part)
        parts.push_back(csv_part(report, part));
    for (const InterferenceMatrix& matrix : report.analysis.matrices) {
        const std::string direction = csv_vector(matrix.direction);
        for (int row = 0; row < matrix.size; ++row)
            for (int column = 0; column < matrix.size; ++column)
                if (row != column)
                    output.write(fmt::format("{},{},{},{}\n", direction, parts[row], parts[column],
                                             static_cast<int>(matrix.at(row, column))));
    }
}

void write_sequence_table(OutputFile& output, const AssemblyReport& report) {
    output.write("step,part,part_name,direction_x,direction_y,direction_z\n");
    int number = 0;
    for (const DisassemblyStep& step : report.analysis.sequence) {
        ++number;
        for (const int part : step.move)
            output.write(fmt::format("{},{},{}\n", number, csv_part(report, part), csv_vector(step.direction)));
    }
}

void write_overlap_table(OutputFile& output, const AssemblyReport& report) {
    output.write("first,first_name,second,second_name,depth,x,y,z,fastened,volume,state\n");
    for (const Overlap& overlap : report.listed_overlaps(report.listing))
        output.write(fmt::format("{},{},{},{},{},{},{}\n", csv_part(report, overlap.first),
                                 csv_part(report, overlap.second), overlap.depth, csv_vector(overlap.point),
                                 overlap.fastened, overlap.volume, csv_field(report.excuse(overlap))));
}

void write_clearance_table(OutputFile& output, const AssemblyReport& report) {
    output.write("first,first_name,second,second_name,distance,first_x,first_y,first_z,second_x,second_y,second_z\n");
    for (const Clearance& gap : report.analysis.clearances)
        output.write(fmt::format("{},{},{},{},{}\n", csv_part(report, gap.first), csv_part(report, gap.second),
                                 gap.distance, csv_vector(gap.points[0]), csv_vector(gap.points[1])));
}

void write_item_table(OutputFile& output, const AssemblyReport& report) {
    output.write("item,name,quantity\n");
    int number = 0;
    for (const Item& item : report.analysis.items)
        output.write(fmt::format("{},{},{}\n", ++number, csv_field(item.name), item.parts.size()));
}

void write_stuck_table(OutputFile& output, const AssemblyReport& report) {
    output.write("group,part,part_name,blocker,blocker_name,direction_x,direction_y,direction_z\n");
    int number = 0;
    for (const StuckGroup& group : report.analysis.stuck) {
        ++number;
        for (const Blockage& blockage : group.blockages)
            for (const int blocker : blockage.blockers)
                output.write(fmt::format("{},{},{},{}\n", number, csv_part(report, blockage.part),
                                         csv_part(report, blocker),
                                         csv_vector(report.analysis.matrices[blockage.matrix].direction)));
    }
}

} // namespace

void write_assembly_json(OutputFile& output, const AssemblyReport& report) {
    const AssemblyAnalysis& analysis = report.analysis;
    JsonWriter json{output};
    write_parts_fields(json.begin_object(), report.loaded);
    json.field("tolerance", analysis.tolerance).field("method", name_of(analysis.method));
    json.key("left_out").array(report.options.left_out);
    write_matrices(json, analysis.matrices);
    write_order(json, analysis);
    if (analysis.base)
        json.field("base", *analysis.base);
    write_overlaps(json, "overlaps", report.listed_overlaps(report.listing));
    write_measures(json, report);
    json.new_line()
        .key("flexible")
        .array(report.options.flexible)
        .key("suggested_flexible")
        .array(analysis.suggested_flexible);
    json.key("units").array(report.options.units).key("suggested_units").array(analysis.suggested_units);
    if (report.comparison)
        write_comparison(json, *report.comparison);
    write_fastenings(json, "fastenings", analysis.fastenings);
    write_fastenings(json, "suggested_fastenings", analysis.suggested_fastenings);
    json.new_line().key("stats").begin_object().field("seconds", analysis.seconds);
    json.field("total_seconds", analysis.total_seconds).field("settled_by_images", analysis.settled_by_images);
    json.end_object().end_object();
}

void write_assembly_csv(OutputFile& output, const AssemblyReport& report, std::string_view table) {
    if (table == "sequence")
        write_sequence_table(output, report);
    else if (table == "overlaps")
        write_overlap_table(output, report);
    else if (table == "clearances")
        write_clearance_table(output, report);
    else if (table == "items")
        write_item_table(output, report);
    else if (table == "stuck")
        write_stuck_table(output, report);
    else
        write_matrix_table(output, report);
}

} // namespace carom::inline report
