#pragma once

#include <libqhull_r/libqhull_r.h>

#include <cstdio>
#include <memory>
#include <string>
#include <vector>

namespace carom::inline meshes {

/// One run of Qhull, whose messages go nowhere.
class Qhull {
public:
    Qhull() { qh_zero(state_.get(), messages_.get()); }
    Qhull(const Qhull&) = delete;
    Qhull& operator=(const Qhull&) = delete;
    ~Qhull() {
        int pieces = 0, bytes = 0;
        qh_freeqhull(state_.get(), False);
        qh_memfreeshort(state_.get(), &pieces, &bytes);
    }

    /// Returns Qhull's status, which is zero for success.
    int run(std::vector<double>& coordinates, std::string options) {
        return qh_new_qhull(state_.get(), 3, static_cast<int>(coordinates.size() / 3), coordinates.data(), False,
                            options.data(), nullptr, messages_.get());
    }
    qhT* state() const { return state_.get(); }

private:
    struct Close {
        void operator()(std::FILE* file) const { std::fclose(file); }
    };
    std::unique_ptr<std::FILE, Close> messages_{std::fopen("/dev/null", "w")};
    std::unique_ptr<qhT> state_ = std::make_unique<qhT>();
};

} // namespace carom::inline meshes
