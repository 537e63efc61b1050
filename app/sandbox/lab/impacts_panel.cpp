#include "app/sandbox/lab/lab.h"
#include "app/ui/fields.h"
#include "app/ui/widgets.h"
#include "scenes/io/text.h"
#include "scenes/simulation/simulation.h"

#include <fmt/core.h>

#include <map>

namespace carom::inline sandbox {
namespace {

constexpr std::size_t most_impacts_listed = 12;
/// As a share of the step: how far either side of an impact its bodies are looked at.
constexpr double either_side = 1e-7;

struct ImpactRow {
    std::string name;
    std::array<double, 2> momentum{}, energy{}; ///< Before and after.
};

struct ImpactAccount {
    double time = 0;
    std::string direction;
    std::vector<ImpactRow> rows;
};

/// Momentum is taken along the impact's normal, pointing the way of the axis that is nearest to it.
ImpactAccount account_of(Simulation& simulation, std::int64_t tick, const Impact& impact) {
    simulation.seek(tick - 1);
    const double margin = either_side * simulation.setup().world.physics.step,
                 ahead = impact.time - simulation.world().time();
    const std::array frames{ahead > 2 * margin ? simulation.peek(ahead - margin) : simulation.frame(),
                            simulation.peek(ahead + margin)};
    const Vec3 size = abs(impact.normal);
    const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    const Vec3 way = std::copysign(1.0, impact.normal[axis]) * impact.normal;
    ImpactAccount account{simulation.time() + ahead,
                          size[axis] > 0.9999 ? std::string(1, "xyz"[axis])
                                              : std::string{trim(ui::triple(round(100.0 * way) / 100.0, {}))}};
    ImpactRow both{"both"};
    for (const BodyId id : {impact.a, impact.b}) {
        const auto index = frames[0]->bodies->find(id);
        if (!index || (*frames[0]->bodies)[*index].description.motion != Motion::dynamic)
            continue;
        const LiveBody& body = (*frames[0]->bodies)[*index];
        ImpactRow& row = account.rows.emplace_back(ImpactRow{printable(body.description.name)});
        for (std::size_t side = 0; side < frames.size(); ++side) {
            both.momentum[side] += row.momentum[side] =
                body.mass.mass * dot(frames[side]->states[*index].velocity, way);
            both.energy[side] += row.energy[side] = kinetic_energy(body.mass, frames[side]->states[*index]);
        }
    }
    if (account.rows.size() > 1)
        account.rows.push_back(both);
    return account;
}

void draw_account(const ImpactAccount& account) {
    for (const ImpactRow& row : account.rows) {
        const bool first = &row == account.rows.data();
        const double noise =
            1e-5 * std::max(std::abs(account.rows[0].momentum[0]), std::abs(account.rows[0].momentum[1]));
        for (const std::string& cell :
             {first ? fmt::format("{:.4f}", account.time) : "", first ? account.direction : "", row.name,
              ui::quantity(row.momentum[0], {}, 4, noise), ui::quantity(row.momentum[1], {}, 4, noise),
              ui::quantity(row.energy[0]), ui::quantity(row.energy[1])}) {
            ImGui::TableNextColumn();
            ui::text(cell, ui::colour::text,
                     account.rows.size() > 1 && &row == &account.rows.back() ? ui::Font::strong : ui::Font::body);
        }
    }
}

class ImpactsPanel {
public:
    void draw(Sandbox& sandbox) {
        const std::vector<Found> latest = latest_impacts(sandbox);
        if (sandbox.frame().states.size() > Trace::max_bodies)
            return ui::note("Impacts are listed for scenes of up to " + counted(Trace::max_bodies, "body", "bodies") +
                            ".");
        if (latest.empty())
            return ui::note(
                "The latest impacts will be listed here, with the momentum and the energy on either side of each.");
        work_out_missing(sandbox, latest);
        if (!ImGui::BeginTable("impacts", 7, ImGuiTableFlags_ScrollY | ImGuiTableFlags_RowBg))
            return;
        for (const char* title :
             {"time, s", "along", "body", "p before, kg m/s", "p after", "energy before, J", "energy after"})
            ImGui::TableSetupColumn(title);
        ImGui::TableSetupScrollFreeze(0, 1);
        ImGui::TableHeadersRow();
        for (const Found& found : latest)
            if (const auto known = accounts_.find(found.key()); known != accounts_.end())
                draw_account(known->second);
        ImGui::EndTable();
    }

private:
    using Key = std::tuple<double, double, BodyId, BodyId>;
    struct Found {
        std::int64_t tick;
        Impact impact;

        Key key() const { return {impact.time, impact.impulse, impact.a, impact.b}; }
    };

    static std::vector<Found> latest_impacts(const Sandbox& sandbox) {
        std::vector<Found> latest;
        const auto& samples = sandbox.trace().samples();
        for (auto sample = samples.rbegin(); sample != samples.rend() && latest.size() < most_impacts_listed; ++sample)
            for (const Impact& impact : sample->impacts)
                if (sample->tick <= sandbox.frame().tick && sample->tick > sandbox.frame().history.first_tick)
                    latest.push_back({sample->tick, impact});
        std::ranges::stable_sort(latest, std::greater{}, [](const Found& found) { return found.impact.time; });
        latest.resize(std::min(latest.size(), most_impacts_listed));
        return latest;
    }

    /// One at a time, since each means going back in the run.
    void work_out_missing(Sandbox& sandbox, const std::vector<Found>& latest) {
        std::erase_if(accounts_,
                      [&](const auto& known) { return std::ranges::count(latest, known.first, &Found::key) == 0; });
        const auto missing =
            std::ranges::find_if(latest, [&](const Found& found) { return !accounts_.contains(found.key()); });
        if (missing == latest.end() || sandbox.frame().grab || !asking_.expired())
            return;
        accounts_[missing->key()];
        const auto token = std::make_shared<bool>();
        asking_ = token;
        sandbox.run([this, token, found = *missing](Simulation& simulation) -> Jobs::Finish {
            const std::int64_t present = simulation.ticks();
            if (found.tick > present)
                return {};
            const ImpactAccount account = account_of(simulation, found.tick, found.impact);
            simulation.seek(present);
            return [this, token, found, account] { accounts_[found.key()] = account; };
        });
    }

    std::map<Key, ImpactAccount> accounts_;
    std::weak_ptr<bool> asking_;
};

} // namespace

void add_impacts_panel(Sandbox& sandbox) {
    sandbox.features.panels.push_back({"Impacts", ui::icon::burst, PanelFeature::Place::bottom,
                                       [panel = std::make_shared<ImpactsPanel>()](Sandbox& s) { panel->draw(s); },
                                       true});
}

} // namespace carom::inline sandbox
