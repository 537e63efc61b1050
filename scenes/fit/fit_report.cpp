#include "scenes/fit/fit_report.h"

#include "scenes/document/scene_body.h"
#include "scenes/io/json_writer.h"
#include "scenes/io/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

namespace carom::inline scenes {
namespace {

/// Rounded to four digits of its longest component, so that rounding error reads as zero.
std::string vector_text(const Vec3& v) {
    const double step = std::pow(10.0, std::floor(std::log10(std::max(length(v), 1e-9))) - 3);
    const Vec3 rounded = round(v / step) * step + 0.0;
    return fmt::format("({:.6g}, {:.6g}, {:.6g})", rounded.x, rounded.y, rounded.z);
}

std::string_view method_name(const FitDocument& document) {
    return fit_method_names[static_cast<std::size_t>(document.choices.options.method)];
}

std::string component_text(const FitDocument& document, const FitReport& report, std::size_t k) {
    const WallFit& fit = report.result.components[k];
    std::string text = fmt::format("{}: {}\n", document.components[k].name, verdict_of(report.result, k));
    if (const Penetration* deepest = deepest_of(fit.vertices))
        text += fmt::format("  wall      {} out, severity {:.4g}, deepest {:.4g} at {}\n",
                            counted(fit.vertices.size(), "vertex", "vertices"), total_depth(fit.vertices),
                            deepest->depth, vector_text(deepest->point));
    if (const Penetration* deepest = deepest_of(fit.faces))
        text += fmt::format("  faces     {} out, deepest {:.4g} at {}\n", counted(fit.faces.size(), "sample"),
                            deepest->depth, vector_text(deepest->point));
    if (const Penetration* deepest = deepest_of(fit.escaped))
        text += fmt::format("  opening   up to {:.4g} past it, at {}\n", deepest->depth, vector_text(deepest->point));
    if (const Push& push = report.pushes[k]; report.result.severity(k) > 0)
        text +=
            fmt::format("  push      {}{}\n", vector_text(push.shift), push.fits ? "" : ", which is not enough to fit");
    if (const Pose& pose = document.choices.components[k].pose; report.placement_attempts)
        text += fmt::format("  pose      position {}, rotation {} degrees\n", vector_text(pose.position),
                            vector_text(to_degrees(pose.orientation)));
    return text;
}

/// The figures that one component and the whole check have in common.
void write_figures(JsonWriter& json, const WallFit& fit, double severity, const Vec3& push) {
    json.field("inside", fit.inside()).field("outside_vertices", fit.vertices.size());
    json.field("max_depth", max_depth(fit.vertices)).field("severity", severity).field("push", push);
    json.key("deepest");
    if (const Penetration* deepest = deepest_of(fit.vertices))
        json.begin_object().field("point", deepest->point).field("vector", deepest->vector()).end_object();
    else
        json.null();
    for (const auto& [name, list] : {std::pair{"faces", &fit.faces}, std::pair{"opening", &fit.escaped}}) {
        json.key(name).begin_object().field("outside_points", list->size()).field("max_depth", max_depth(*list));
        if (const Penetration* deepest = deepest_of(*list))
            json.field("point", deepest->point);
        json.end_object();
    }
}

WallFit all_together(const FitResult& result) {
    WallFit all;
    for (const WallFit& fit : result.components)
        for (const auto list : {&WallFit::vertices, &WallFit::faces, &WallFit::escaped})
            (all.*list).insert((all.*list).end(), (fit.*list).begin(), (fit.*list).end());
    return all;
}

std::string csv_row(const std::string& name, std::string_view kind, const Vec3& point, double depth,
                    const Vec3& vector) {
    return fmt::format("{},{},{},{},{},{},{},{},{}\n", csv_field(name), kind, point.x, point.y, point.z, depth,
                       vector.x, vector.y, vector.z);
}

} // namespace

FitReport make_fit_report(FitCheck& check, const FitChoices& choices) {
    FitReport report{.result = check.check(choices.poses(), choices.options), .notes = check.models().shell.notes()};
    std::tuple<double, bool, bool, double> worst{0, false, false, 0};
    for (std::size_t k = 0; k < choices.components.size(); ++k) {
        std::ranges::sort(report.result.components[k].vertices, {}, &Penetration::sample);
        const Push push = report.pushes.emplace_back(find_push(check, choices.poses(), k, choices.options));
        // The two of a clash are equally bad.
        if (const std::tuple rank{report.result.severity(k), !choices.components[k].locked, push.fits,
                                  length(push.shift)};
            rank > worst) {
            worst = rank;
            report.push = push.shift;
        }
    }
    return report;
}

const char* verdict_of(const FitResult& result, std::size_t component) {
    const WallFit& fit = result.components[component];
    const auto involved = [&](const Clash& clash) { return clash.first == component || clash.second == component; };
    if (!fit.vertices.empty())
        return "pokes out";
    if (!fit.faces.empty())
        return "a face pokes out";
    if (!fit.escaped.empty())
        return "past an opening";
    return std::ranges::any_of(result.clashes, involved) ? "hits another" : "inside";
}

std::string fit_text(const FitDocument& document, const FitReport& report) {
    std::string text =
        fmt::format("{}: method {}, clearance {:.6g}{}\n\n", document.title, method_name(document),
                    document.choices.options.clearance, document.unit.empty() ? "" : ", lengths in " + document.unit);
    for (std::size_t k = 0; k < document.components.size(); ++k)
        text += component_text(document, report, k);
    for (const Clash& clash : report.result.clashes)
        text += fmt::format("{} and {} overlap by {:.4g} at {}\n", document.components[clash.first].name,
                            document.components[clash.second].name, clash.depth, vector_text(clash.point));
    for (const std::string& note : report.notes)
        text += fmt::format("Note: {}\n", note);
    if (report.result.fits())
        return text + "\nEverything fits.\n";
    if (report.placement_attempts)
        text += fmt::format("\nNo fit was found in {}; these poses are the best.",
                            counted(static_cast<std::size_t>(*report.placement_attempts), "attempt"));
    return text + fmt::format("\nIt does not fit. Severity {:.4g}.\n", report.result.severity());
}

std::string fit_json(const FitDocument& document, const FitReport& report) {
    std::string text;
    JsonWriter json{text};
    write_figures(json.begin_object(), all_together(report.result), report.result.severity(), report.push);
    json.field("fits", report.result.fits()).field("method", method_name(document));
    json.field("clearance", document.choices.options.clearance).field("unit", document.unit);
    if (report.placement_attempts)
        json.field("placement_attempts", *report.placement_attempts);
    json.key("notes").array(report.notes).key("clashes").begin_array();
    for (const Clash& clash : report.result.clashes) {
        json.new_line().begin_object().key("components").array(std::array{clash.first, clash.second});
        json.field("depth", clash.depth).field("point", clash.point).end_object();
    }
    json.end_array().key("components").begin_array();
    for (std::size_t k = 0; k < document.components.size(); ++k) {
        const Pose& pose = document.choices.components[k].pose;
        json.new_line().begin_object().field("name", document.components[k].name);
        json.field("position", pose.position).field("orientation", pose.orientation);
        write_figures(json, report.result.components[k], report.result.severity(k), report.pushes[k].shift);
        json.field("push_fits", report.pushes[k].fits);
        json.key("penetrations").begin_array();
        for (const Penetration& p : report.result.components[k].vertices)
            json.new_line()
                .begin_object()
                .field("point", p.point)
                .field("depth", p.depth)
                .field("vector", p.vector())
                .end_object();
        json.end_array().end_object();
    }
    json.end_array().end_object();
    return text;
}

std::string fit_csv(const FitDocument& document, const FitReport& report) {
    std::string text = "component,kind,x,y,z,depth,vector_x,vector_y,vector_z\n";
    for (std::size_t k = 0; k < document.components.size(); ++k) {
        const WallFit& fit = report.result.components[k];
        for (const auto& [kind, list] :
             {std::pair{"vertex", &fit.vertices}, std::pair{"face", &fit.faces}, std::pair{"opening", &fit.escaped}})
            for (const Penetration& p : *list)
                text += csv_row(document.components[k].name, kind, p.point, p.depth, p.vector());
    }
    for (const Clash& clash : report.result.clashes) {
        const Vec3 normal = std::ranges::min_element(clash.contacts, {}, &Contact::separation)->normal;
        text +=
            csv_row(document.components[clash.first].name, "clash", clash.point, clash.depth, -clash.depth * normal);
        text +=
            csv_row(document.components[clash.second].name, "clash", clash.point, clash.depth, clash.depth * normal);
    }
    return text;
}

} // namespace carom::inline scenes
