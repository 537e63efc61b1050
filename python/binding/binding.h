#pragma once

// carom._core: the library's classes, as plainly as Python can hold them. The package in python/carom gives them their
// public form. Numbers cross as bare memory, so one build serves every release of NumPy.

#include <carom/error.h>
#include <carom/math.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace carom::python {

namespace py = pybind11;

/// Memory that Python sees through the buffer protocol.
struct Block {
    std::shared_ptr<void> owner;
    void* data = nullptr;
    std::size_t bytes = 0;

    template <class Item>
    explicit Block(std::vector<Item> items) : bytes{items.size() * sizeof(Item)} {
        items.reserve(1); // An empty buffer needs an address too.
        const auto held = std::make_shared<std::vector<Item>>(std::move(items));
        data = held->data();
        owner = held;
    }
};

using Triple = std::array<double, 3>;
using Quadruple = std::array<double, 4>; ///< w, x, y, z

inline Vec3 from_python(const Triple& v) {
    return {v[0], v[1], v[2]};
}
inline Quat from_python(const Quadruple& q) {
    return {q[0], q[1], q[2], q[3]};
}
inline std::optional<Vec3> from_python(const std::optional<Triple>& v) {
    return v ? std::optional{from_python(*v)} : std::nullopt;
}
inline Triple to_python(const Vec3& v) {
    return {v.x, v.y, v.z};
}
inline Quadruple to_python(const Quat& q) {
    return {q.w, q.x, q.y, q.z};
}
/// Whatever bytes they hold.
py::list to_python(std::span<const std::string> texts);

/// A list of what `convert` makes of each item.
template <class Items, class Convert>
py::list list_of(const Items& items, Convert convert) {
    py::list list;
    for (const auto& item : items)
        list.append(convert(item));
    return list;
}

/// Gives what `work` does, while other Python threads run.
template <class Work>
auto unlocked(Work work) {
    const py::gil_scoped_release released;
    return work();
}

/// An object that one thread at a time may use. Another that tries gets an Error, where it would corrupt it.
template <class Object>
class Guarded {
public:
    explicit Guarded(Object object) : object_{std::move(object)} {}

    /// Make and drop it with the interpreter's lock held.
    class Use {
    public:
        explicit Use(Guarded& guarded) : guarded_{guarded} {
            if (std::exchange(guarded.busy_, true))
                throw Error{"this object is busy in another call: give each thread its own"};
        }
        Use(const Use&) = delete;
        Use& operator=(const Use&) = delete;
        ~Use() { guarded_.busy_ = false; }

        Object* operator->() const { return &guarded_.object_; }
        Object& operator*() const { return guarded_.object_; }

    private:
        Guarded& guarded_;
    };

    Use use() { return Use{*this}; }

private:
    Object object_;
    bool busy_ = false;
};

void bind_scenes(py::module_& module);
void bind_parts(py::module_& module);
void bind_pictures(py::module_& module);

} // namespace carom::python
