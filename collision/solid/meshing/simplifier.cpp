#include "collision/solid/meshing/simplifier.h"

#include <algorithm>

namespace carom::solids {

Simplifier::Simplifier(CreasedMesh creased, double cell)
    : vertices_(creased.fitted.mesh.vertices), normals_(std::move(creased.fitted.normals)), edges_(creased.fitted.mesh),
      changed_in_(vertices_.size()) {
    for (const Corner& corner : creased.corners)
        pin(corner, cell);
    mend();
}

Simplifier::Fit Simplifier::fit(Index a, Index b, Index c) const {
    const std::array corners{a, b, c};
    const std::array sides{vertices_[b] - vertices_[a], vertices_[c] - vertices_[b], vertices_[a] - vertices_[c]};
    const Vec3 area = cross(sides[0], sides[1]);
    const double size = length(area);
    if (!(size > 1e-6 * (length_squared(sides[0]) + length_squared(sides[1]))))
        return {Vec3{0}, infinity, 2};
    Fit result{area / size};
    for (std::size_t k = 0; k < 3; ++k) {
        if (normals_[corners[k]].is_corner())
            continue;
        // An arc that leaves its chord c at a slope s rises c s / 4 above it.
        const Vec3& normal = normals_[corners[k]].towards(result.normal);
        result.sag = std::max({result.sag, std::abs(dot(normal, sides[k])), std::abs(dot(normal, sides[(k + 2) % 3]))});
        result.angle = std::max(result.angle, length_squared(normal - result.normal));
    }
    return {result.normal, result.sag / 4, std::sqrt(result.angle)};
}

int Simplifier::broken_around(Index vertex) const {
    int count = 0;
    edges_.around(vertex, [&](Index edge) { count += fit(edge).broken(); });
    return count;
}

/// Close to a corner the surface is a cone from it, so a fan from the corner can replace whatever cuts it off.
void Simplifier::pin(const Corner& corner, double cell) {
    const Index hub = corner.near;
    if (!edges_.has_vertex(hub) || normals_[hub].is_corner())
        return;
    const double reach = length(vertices_[hub] - corner.position) + 1.5 * cell;
    vertices_[hub] = corner.position;
    normals_[hub] = {};
    while (true) {
        Index inward = HalfEdges::none;
        edges_.around(hub, [&](Index spoke) {
            const VertexNormals& normals = normals_[edges_.to(spoke)];
            const Vec3 away = vertices_[edges_.to(spoke)] - corner.position;
            const double distance = length(away);
            const auto faces_corner = [&](const Vec3& side) { return std::abs(dot(side, away)) < 0.1 * distance; };
            if (normals.is_corner() || distance > reach || !edges_.can_collapse(edges_.twin(spoke)))
                return;
            if (distance < 0.05 * cell ||
                (std::ranges::all_of(normals.sides, faces_corner) && broken_around(edges_.to(spoke)) > 0))
                inward = edges_.twin(spoke);
        });
        if (inward == HalfEdges::none)
            return;
        edges_.collapse(inward);
    }
}

void Simplifier::mend() {
    std::vector<Index> suspects;
    for (Index edge = 0; edge < edges_.count(); edge += 3)
        suspects.push_back(edge);
    for (int round = 0; round < 8; ++round) {
        std::erase_if(suspects,
                      [&](Index edge) { return edges_.from(edge) == HalfEdges::none || !fit(edge).broken(); });
        for (std::size_t k = 0, count = suspects.size(); k < count; ++k)
            for (Index edge = suspects[k]; edge < suspects[k] + 3; ++edge) {
                if (edges_.from(edge) == HalfEdges::none || !fit(edge).broken())
                    break;
                const Index neighbour = edges_.twin(edge);
                if (!mend(edges_.from(edge)) && improve(edge, {infinity, 1}))
                    suspects.push_back(neighbour - neighbour % 3);
            }
    }
}

/// Removes a vertex if that leaves fewer broken triangles.
bool Simplifier::mend(Index vertex) {
    const int before = broken_around(vertex);
    std::pair best{static_cast<double>(before), HalfEdges::none};
    edges_.around(vertex, [&](Index edge) {
        if (!keeps_features(edge))
            return;
        double broken = 0, worst = 0;
        edges_.around(vertex, [&](Index spoke) {
            if (spoke == edge || edges_.apex(spoke) == edges_.to(edge))
                return;
            const Fit after = fit(edges_.to(edge), edges_.to(spoke), edges_.apex(spoke));
            broken += after.broken();
            worst = std::max(worst, after.angle);
        });
        if (broken + worst / 4 < best.first && edges_.can_collapse(edge))
            best = {broken + worst / 4, edge};
    });
    if (best.second != HalfEdges::none)
        edges_.collapse(best.second);
    return best.second != HalfEdges::none;
}

/// Corners stay, and a vertex on a crease may only go along it.
bool Simplifier::keeps_features(Index edge) const {
    const VertexNormals &from = normals_[edges_.from(edge)], &to = normals_[edges_.to(edge)];
    if (!from.is_crease())
        return !from.is_corner();
    const Vec3 &start = vertices_[edges_.from(edge)], step = vertices_[edges_.to(edge)] - start;
    if (to.is_crease()) {
        const std::size_t side = to.side_of(from.sides[0]);
        return dot(to.sides[side], from.sides[0]) > 0.7 && dot(to.sides[1 - side], from.sides[1]) > 0.7;
    }
    if (!to.is_corner() || length(cross(from.tangent(), step)) > 0.4 * length(step))
        return false;
    // A curved crease keeps a vertex between its corners, for it alone knows the curve.
    bool last = false;
    edges_.around(edges_.from(edge), [&](Index spoke) {
        const Vec3 other = vertices_[edges_.to(spoke)] - start;
        last =
            last || (normals_[edges_.to(spoke)].is_corner() && dot(other, step) < -0.8 * length(other) * length(step));
    });
    return !last || length(cross(from.tangent(), step)) < 1e-5 * length(step);
}

bool Simplifier::keeps_fidelity(Index edge, const Fidelity& fidelity) const {
    const Index gone = edges_.from(edge), kept = edges_.to(edge);
    const VertexNormals& normals = normals_[gone];
    std::array<double, 2> distances{infinity, infinity}; // From the lost vertex to the new mesh, on each side of it.
    bool good = true;
    edges_.around(gone, [&](Index spoke) {
        if (!good || spoke == edge || edges_.apex(spoke) == kept)
            return;
        const Fit after = fit(kept, edges_.to(spoke), edges_.apex(spoke));
        good = after.cost(fidelity) <= 1 && dot(normals.towards(after.normal), after.normal) > 0.7;
        double& distance = distances[normals.side_of(after.normal)];
        distance = std::min(distance, std::abs(dot(vertices_[gone] - vertices_[kept], after.normal)));
    });
    return good && std::ranges::all_of(distances, [&](double d) { return d <= fidelity.distance || d == infinity; });
}

bool Simplifier::remove(Index vertex, const Fidelity& fidelity) {
    choices_.clear();
    edges_.around(vertex, [&](Index edge) {
        // Going the way that the surface bends least stretches triangles along a cylinder, not round it.
        const Vec3 step = vertices_[edges_.to(edge)] - vertices_[vertex];
        const double rise = std::abs(dot(normals_[vertex].sides[0], step));
        if (keeps_features(edge))
            choices_.emplace_back(rise + 0.002 * length(step), edge);
    });
    std::ranges::sort(choices_);
    for (const auto& [rise, edge] : choices_) {
        if (!keeps_fidelity(edge, fidelity) || !edges_.can_collapse(edge))
            continue;
        edges_.around(vertex, [&](Index spoke) { changed_in_[edges_.to(spoke)] = pass_; });
        edges_.collapse(edge);
        return true;
    }
    return false;
}

/// Flips an edge if its triangles then follow the surface better.
bool Simplifier::improve(Index edge, const Fidelity& fidelity) {
    const Index a = edges_.from(edge), b = edges_.to(edge), c = edges_.apex(edge), d = edges_.apex(edges_.twin(edge));
    const Fit left = fit(a, b, c), right = fit(b, a, d);
    const bool may_be_crease = normals_[a].count != 1 && normals_[b].count != 1;
    if (may_be_crease && !left.broken() && !right.broken())
        return false;
    const double before = std::max(left.cost(fidelity), right.cost(fidelity));
    if (before < 0.01 || !(fit(d, b, c).cost(fidelity) < 0.95 * before) ||
        !(fit(c, a, d).cost(fidelity) < 0.95 * before) || !edges_.can_flip(edge))
        return false;
    edges_.flip(edge);
    for (const Index vertex : {a, b, c, d})
        changed_in_[vertex] = pass_;
    return true;
}

void Simplifier::simplify(const Fidelity& fidelity, Progress& progress) {
    std::ranges::fill(changed_in_, pass_);
    for (int cycle = 0; cycle < 3; ++cycle) {
        // A pass leaves the neighbours of a removed vertex to the next, so that the mesh coarsens evenly.
        for (bool changed = true; changed;) {
            progress.report(cycle / 3.0);
            changed = false;
            ++pass_;
            for (Index vertex = 0; vertex < vertices_.size(); ++vertex)
                if (changed_in_[vertex] == pass_ - 1 && edges_.has_vertex(vertex))
                    changed = remove(vertex, fidelity) || changed;
        }
        for (Index edge = 0; edge < edges_.count(); ++edge)
            if (edges_.from(edge) != HalfEdges::none && edge < edges_.twin(edge))
                improve(edge, fidelity);
    }
}

FittedMesh Simplifier::mesh() const {
    FittedMesh result;
    std::vector<Index> place(vertices_.size());
    for (Index vertex = 0; vertex < vertices_.size(); ++vertex) {
        if (!edges_.has_vertex(vertex))
            continue;
        place[vertex] = static_cast<Index>(result.normals.size());
        result.mesh.vertices.push_back(vertices_[vertex]);
        result.normals.push_back(normals_[vertex]);
    }
    for (Index edge = 0; edge < edges_.count(); edge += 3)
        if (edges_.from(edge) != HalfEdges::none)
            result.mesh.triangles.push_back(
                {place[edges_.from(edge)], place[edges_.to(edge)], place[edges_.apex(edge)]});
    return result;
}

} // namespace carom::solids
