#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace carom::inline scripting {

/// All the memory of one Lua state, in one block that never moves. A copy of the block is therefore a copy of the
/// state, with its closures, coroutines and random numbers, and that is what makes rewinding a script exact.
class LuaHeap {
public:
    static constexpr std::size_t budget = std::size_t{32} << 20U;

    LuaHeap();

    /// Frees everything at once.
    void clear();
    /// As Lua's allocator: a size of zero frees, and null means that the budget does not allow it.
    void* reallocate(void* block, std::size_t old_size, std::size_t new_size);
    /// Counts up in the order in which blocks were made. Unlike an address, that is the same in every run.
    std::uint64_t birth(const void* block) const;
    bool holds(const void* pointer) const;

    std::string image() const;
    /// Takes an image of this same heap.
    void restore(const std::string& image);

private:
    struct Ledger;
    Ledger& ledger() const;

    struct Unmap {
        void operator()(char* memory) const;
    };
    std::unique_ptr<char, Unmap> memory_;
};

} // namespace carom::inline scripting
