#include "collision/pipeline/broad_phase.h"

#include "collision/pipeline/packed_tree.h"

#include <carom/error.h>

#include <string>

namespace carom {
namespace {

class BruteForce final : public BroadPhase {
public:
    void build(std::span<const Proxy> proxies) override { proxies_.assign(proxies.begin(), proxies.end()); }

    void find_pairs(std::uint32_t first, std::uint32_t last, std::vector<IndexPair>& out) const override {
        for (std::uint32_t a = first; a < last; ++a)
            for (std::uint32_t b = a + 1; b < count(); ++b)
                if ((proxies_[a].active || proxies_[b].active) && proxies_[a].overlaps(proxies_[b]))
                    out.push_back({a, b});
    }

    void query(const Proxy& box, std::vector<std::uint32_t>& out) const override {
        for (std::uint32_t index = 0; index < count(); ++index)
            if (proxies_[index].overlaps(box))
                out.push_back(index);
    }

    void move(std::uint32_t index, const Proxy& box) override { proxies_[index] = box; }

private:
    std::uint32_t count() const { return static_cast<std::uint32_t>(proxies_.size()); }

    std::vector<Proxy> proxies_;
};

} // namespace

std::unique_ptr<BroadPhase> make_broad_phase(std::string_view name) {
    if (name == "tree")
        return std::make_unique<PackedTree>();
    if (name == "brute_force")
        return std::make_unique<BruteForce>();
    throw Error("unknown broad phase \"" + std::string(name) + "\"; there are \"tree\" and \"brute_force\"");
}

} // namespace carom
