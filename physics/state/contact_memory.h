#pragma once

#include "physics/state/bodies.h"

#include <map>
#include <mutex>

namespace carom::physics {

/// What the last exact test of a costly pair found. The body with the lower slot is the first.
struct KeptContacts {
    Pose first, second;     ///< Of the centres of mass, then.
    double margin = -1;     ///< m; negative until there has been a test.
    std::uint64_t step = 0; ///< In which they were last asked for.
    std::vector<Contact> contacts;
};

/// The kept contacts of all pairs, by pair_key() of their slots. Threads may look up different pairs at once.
class ContactMemory {
public:
    ContactMemory() = default;
    ContactMemory(const ContactMemory& other) : pairs(other.pairs) {}
    ContactMemory& operator=(const ContactMemory& other) {
        pairs = other.pairs;
        return *this;
    }

    KeptContacts& operator[](std::uint64_t key) {
        const std::scoped_lock lock(mutex_);
        return pairs[key];
    }
    void forget_before(std::uint64_t step) {
        std::erase_if(pairs, [&](const auto& entry) { return entry.second.step < step; });
    }
    std::size_t bytes() const {
        std::size_t sum = 0;
        for (const auto& entry : pairs)
            sum += sizeof entry + 4 * sizeof(void*) + entry.second.contacts.size() * sizeof(Contact);
        return sum;
    }

    std::map<std::uint64_t, KeptContacts> pairs;

private:
    std::mutex mutex_;
};

} // namespace carom::physics
