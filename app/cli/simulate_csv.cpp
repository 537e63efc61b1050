#include "app/cli/simulate_report.h"
#include "scenes/document/quantities.h"
#include "scenes/document/words.h"
#include "scenes/io/output_file.h"
#include "scenes/io/text.h"

#include <fmt/core.h>

namespace carom::inline cli {
namespace {

std::string columns(const Vec3& v) {
    return fmt::format("{},{},{}", v.x, v.y, v.z);
}

class CsvReport final : public SimulationReport {
public:
    CsvReport(OutputFile& output, CsvTable table) : output_{output}, table_{table} {
        constexpr std::string_view headers[]{"time,name,x,y,z,qw,qx,qy,qz,vx,vy,vz,wx,wy,wz\n",
                                             "time,kind,a,b,x,y,z,nx,ny,nz,speed,impulse\n",
                                             "time,a,b,distance,closest_time,closest_distance,impact_time,kind,alarm\n",
                                             "time,kinetic_energy,potential_energy,total_energy,px,py,pz,lx,ly,lz\n",
                                             "time,name,value,theory,unit\n",
                                             "time,body,kind,from,fx,fy,fz,x,y,z,tx,ty,tz\n",
                                             "time,name,position,broken,fx,fy,fz,tx,ty,tz\n",
                                             ("time,translation,rotation,gravity,springs,fields,motors,applied,drivers,"
                                              "edits,friction,drag,impacts,error\n")};
        output_.write(headers[static_cast<std::size_t>(table)]);
    }

    void add_frame(const Frame& frame, double time) override {
        if (table_ == CsvTable::bodies)
            write_bodies(frame, time);
        else if (table_ == CsvTable::risk)
            write_risk(frame, time);
        else if (table_ == CsvTable::measures)
            write_measures(frame, time);
        else if (table_ == CsvTable::forces)
            write_forces(frame, time);
        else if (table_ == CsvTable::joints)
            write_joints(frame, time);
        else if (table_ == CsvTable::energy)
            write_energy(frame, time);
        else if (const Totals& sums = frame.totals; table_ == CsvTable::totals)
            output_.write(fmt::format("{},{},{},{},{},{}\n", time, sums.kinetic_energy, sums.potential_energy,
                                      sums.kinetic_energy + sums.potential_energy, columns(sums.momentum),
                                      columns(sums.angular_momentum)));
    }

    void add_event(const SceneEvent& event) override {
        if (table_ != CsvTable::events)
            return;
        const bool broke = event.kind == EventKind::joint_break;
        output_.write(fmt::format("{},{},{},{},", event.time, word_for(event.kind),
                                  csv_field(broke ? event.joint : event.a), broke ? "" : csv_field(event.b)));
        output_.write(event.kind == EventKind::impact ? fmt::format("{},{},{},{}\n", columns(event.point),
                                                                    columns(event.normal), event.speed, event.impulse)
                                                      : ",,,,,,,\n");
    }

    void finish(const RunStatistics&) override {}

private:
    void write_bodies(const Frame& frame, double time) {
        for (std::size_t index = 0; index < frame.states.size(); ++index) {
            const BodyState& state = frame.states[index];
            const Quat& q = state.orientation;
            output_.write(fmt::format("{},{},{},{},{},{},{}\n", time,
                                      csv_field((*frame.bodies)[index].description.name), columns(state.position), q.w,
                                      columns({q.x, q.y, q.z}), columns(state.velocity), columns(state.spin)));
        }
    }

    void write_measures(const Frame& frame, double time) {
        const auto cell = [](double value) { return std::isfinite(value) ? format_number(value) : ""; };
        for (std::size_t index = 0; index < frame.measures.size(); ++index) {
            const SceneMeasure& measure = frame.setup->measures[index];
            output_.write(fmt::format("{},{},{},{},{}\n", time, csv_field(measure.name),
                                      cell(frame.measures[index].value), cell(frame.measures[index].theory),
                                      csv_field(measure.unit)));
        }
    }

    void write_forces(const Frame& frame, double time) {
        for (const ForceView& force : *frame.forces)
            output_.write(fmt::format("{},{},{},{},{},{},{}\n", time,
                                      csv_field((*frame.bodies)[force.body].description.name), word_for(force.kind),
                                      csv_field(force.from), columns(force.force), columns(force.point),
                                      columns(force.torque)));
    }

    void write_joints(const Frame& frame, double time) {
        for (std::size_t index = 0; index < frame.joints.size(); ++index) {
            const SceneJoint& joint = frame.setup->joints[index];
            const JointView& view = frame.joints[index];
            output_.write(fmt::format("{},{},{},{},{},{}\n", time, csv_field(joint.name),
                                      view.position / position_unit(joint.kind), view.broken, columns(view.load.force),
                                      columns(view.load.torque)));
        }
    }

    void write_energy(const Frame& frame, double time) {
        std::string row = format_number(time);
        for (const auto& [name, part] : energy_parts())
            row += ',' + format_number(frame.totals.energy.*part);
        for (const auto& [name, entry] : account_entries())
            row += ',' + format_number(frame.accounts.value_or(Accounts{}).*entry);
        output_.write(row + '\n');
    }

    void write_risk(const Frame& frame, double time) {
        for (const Encounter& e : frame.encounters)
            output_.write(fmt::format("{},{},{},{},{},{},{},{},{}\n", time, csv_field(e.a), csv_field(e.b), e.distance,
                                      e.closest_time, e.closest_distance,
                                      e.impact_time ? format_number(*e.impact_time) : "", word_for(e.kind), e.alarm));
    }

    OutputFile& output_;
    CsvTable table_;
};

} // namespace

std::unique_ptr<SimulationReport> make_csv_report(OutputFile& output, CsvTable table) {
    return std::make_unique<CsvReport>(output, table);
}

} // namespace carom::inline cli
