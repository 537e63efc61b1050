#include "scenes/script/lua_heap.h"

#include <array>
#include <bit>
#include <cstring>
#include <sys/mman.h>

namespace carom::inline scripting {
namespace {

/// Freed blocks serve only their own size, so more is set aside than may be in use. Untouched pages cost nothing.
constexpr std::size_t capacity = 4 * LuaHeap::budget;
/// Holds a block's birth, or the next free block's offset.
constexpr std::size_t header = sizeof(std::uint64_t);

struct SizeClass {
    std::size_t index, bytes;
};

/// Four classes to each doubling, so that at most a fifth of a large block is wasted.
SizeClass class_of(std::size_t size) {
    const std::size_t last = std::max<std::size_t>(size + header, 33) - 1;
    const std::size_t shift = std::bit_width(last) - 3, quarter = last >> shift;
    return {4 * shift + quarter, (quarter + 1) << shift};
}

std::uint64_t read_header(const char* at) {
    std::uint64_t value = 0;
    std::memcpy(&value, at, header);
    return value;
}

/// Lua hashes a key such as a table by the low 32 bits of its address, and where keys collide decides when a table
/// grows and so what `#` gives for a list with holes. In a block that starts where those bits are zero, every run
/// agrees.
char* map_aligned_block() {
    constexpr std::size_t alignment = std::size_t{1} << 32U;
    void* range = mmap(nullptr, alignment + capacity, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (range == MAP_FAILED)
        throw std::bad_alloc{};
    const std::size_t lead = -reinterpret_cast<std::uintptr_t>(range) % alignment;
    char* block = static_cast<char*>(range) + lead;
    munmap(range, lead);
    munmap(block + capacity, alignment - lead);
    if (mprotect(block, capacity, PROT_READ | PROT_WRITE) == 0)
        return block;
    munmap(block, capacity);
    throw std::bad_alloc{};
}

} // namespace

void LuaHeap::Unmap::operator()(char* memory) const {
    munmap(memory, capacity);
}

/// Lies at the start of the block, so that an image holds it too.
struct LuaHeap::Ledger {
    std::size_t top = sizeof(Ledger), in_use = 0;
    std::uint64_t births = 0;
    std::array<std::uint64_t, 128> free{}; ///< For each class, the offset of the first free block, or zero.
};

LuaHeap::LuaHeap() : memory_{map_aligned_block()} {
    clear();
}

void LuaHeap::clear() {
    new (memory_.get()) Ledger{};
}

LuaHeap::Ledger& LuaHeap::ledger() const {
    return *std::launder(reinterpret_cast<Ledger*>(memory_.get()));
}

void* LuaHeap::reallocate(void* block, std::size_t old_size, std::size_t new_size) {
    Ledger& book = ledger();
    if (new_size > budget)
        return nullptr;
    const SizeClass before = block ? class_of(old_size) : SizeClass{},
                    after = new_size ? class_of(new_size) : SizeClass{};
    if (before.bytes == after.bytes)
        return block;
    char* fresh = nullptr;
    if (new_size > 0) {
        std::uint64_t& reusable = book.free[after.index];
        if (book.in_use + after.bytes - before.bytes > budget || (!reusable && book.top + after.bytes > capacity))
            return nullptr;
        fresh = memory_.get() + (reusable ? reusable : book.top);
        if (reusable)
            reusable = read_header(fresh);
        else
            book.top += after.bytes;
        ++book.births;
        std::memcpy(fresh, &book.births, header);
        fresh += header;
    }
    if (block) {
        if (fresh)
            std::memcpy(fresh, block, std::min(old_size, new_size));
        char* start = static_cast<char*>(block) - header;
        std::memcpy(start, &book.free[before.index], header);
        book.free[before.index] = static_cast<std::uint64_t>(start - memory_.get());
    }
    book.in_use += after.bytes - before.bytes;
    return fresh;
}

std::uint64_t LuaHeap::birth(const void* block) const {
    return read_header(static_cast<const char*>(block) - header);
}

bool LuaHeap::holds(const void* pointer) const {
    return reinterpret_cast<std::uintptr_t>(pointer) - reinterpret_cast<std::uintptr_t>(memory_.get()) < capacity;
}

std::string LuaHeap::image() const {
    return {memory_.get(), ledger().top};
}

void LuaHeap::restore(const std::string& image) {
    std::memcpy(memory_.get(), image.data(), image.size());
}

} // namespace carom::inline scripting
