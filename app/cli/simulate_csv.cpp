#include "app/cli/simulate_report.h"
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
                                             "time,kinetic_energy,potential_energy,total_energy,px,py,pz,lx,ly,lz\n"};
        output_.write(headers[static_cast<std::size_t>(table)]);
    }

    void add_frame(const Frame& frame, double time) override {
        if (table_ == CsvTable::bodies)
            write_bodies(frame, time);
        else if (table_ == CsvTable::risk)
            write_risk(frame, time);
        else if (const Totals& sums = frame.totals; table_ == CsvTable::totals)
            output_.write(fmt::format("{},{},{},{},{},{}\n", time, sums.kinetic_energy, sums.potential_energy,
                                      sums.kinetic_energy + sums.potential_energy, columns(sums.momentum),
                                      columns(sums.angular_momentum)));
    }

    void add_event(const SceneEvent& event) override {
        if (table_ != CsvTable::events)
            return;
        output_.write(
            fmt::format("{},{},{},{},", event.time, word_for(event.kind), csv_field(event.a), csv_field(event.b)));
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
