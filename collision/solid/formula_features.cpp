#include "collision/mesh/signed_surface.h"
#include "collision/solid/feature_builder.h"
#include "collision/solid/meshing/half_edges.h"

#include <algorithm>
#include <map>

namespace carom::solids {
namespace {

using Index = HalfEdges::Index;

/// Triangles that the formula does not bear out are "rough": they stand for themselves, as those of a mesh do.
class FormulaFeatures {
public:
    FormulaFeatures(const Implicit& implicit, const FittedMesh& fitted, double tolerance, FeatureHulls& hulls)
        : builder(hulls), implicit_(implicit), vertices_(fitted.mesh.vertices), normals_(fitted.normals),
          tolerance_(tolerance), edges_(fitted.mesh), on_curve_(vertices_.size()), in_hollow_(vertices_.size()),
          chained_(vertices_.size()) {
        for (std::size_t k = 0; k < fitted.mesh.triangles.size(); ++k)
            faces_.push_back(unit_or_zero(area_normal(fitted.mesh.corners(k))));
        for (Index vertex = 0; vertex < vertices_.size(); ++vertex)
            if (normals_[vertex].is_crease())
                for (const double way : {-1.0, 1.0})
                    follow_crease(vertex, way * normals_[vertex].tangent());
        for (Index edge = 0; edge < edges_.count(); ++edge)
            if (edge < edges_.twin(edge) && between_corners(edge))
                if (const Crease crease = fit_crease(edge);
                    length(crease.left[0] - crease.right[0]) > 0.02 && length(crease.left[1] - crease.right[1]) > 0.02)
                    creases_[edge] = crease;
        for (Index edge = 0; edge < edges_.count(); edge += 3)
            add_face(edge);
        for (Index edge = 0; edge < edges_.count(); ++edge)
            if (edge < edges_.twin(edge))
                add_edge(edge);
        for (Index vertex = 0; vertex < vertices_.size(); ++vertex)
            add_tip(vertex);
    }

    FeatureBuilder builder;

private:
    enum class Fit { flat, curved, rough };

    Vec3 chord(Index edge) const { return vertices_[edges_.to(edge)] - vertices_[edges_.from(edge)]; }
    bool between_corners(Index edge) const {
        return normals_[edges_.from(edge)].is_corner() && normals_[edges_.to(edge)].is_corner();
    }
    Crease as_drawn(Index edge) const {
        return Crease::straight(vertices_[edges_.from(edge)], vertices_[edges_.to(edge)], faces_[edge / 3],
                                faces_[edges_.twin(edge) / 3]);
    }
    const Crease* crease_on(Index edge) const {
        const auto found = creases_.find(std::min(edge, edges_.twin(edge)));
        return found == creases_.end() ? nullptr : &found->second;
    }

    void follow_crease(Index vertex, const Vec3& heading) {
        std::pair best{0.5, HalfEdges::none};
        edges_.around(vertex, [&](Index edge) {
            const VertexNormals& other = normals_[edges_.to(edge)];
            const std::size_t side = other.side_of(normals_[vertex].sides[0]);
            // A corner may lie straight ahead across a flat face, as a box's does from the rim of a hole.
            const bool folds = length(faces_[edge / 3] - faces_[edges_.twin(edge) / 3]) > 1e-3;
            if ((other.is_corner() && folds) ||
                (other.is_crease() && dot(other.sides[side], normals_[vertex].sides[0]) > 0.5 &&
                 dot(other.sides[1 - side], normals_[vertex].sides[1]) > 0.5))
                best = std::min(best, {length(unit_or_zero(chord(edge)) - heading), edge});
        });
        if (best.second == HalfEdges::none)
            return;
        const Index edge = std::min(best.second, edges_.twin(best.second));
        const Crease& crease = creases_[edge] = fit_crease(edge);
        ++chained_[vertex];
        if (crease.curved)
            on_curve_[edges_.from(edge)] = on_curve_[edges_.to(edge)] = true;
    }

    /// The normal at a corner of the face that an edge's triangle lies on.
    Vec3 normal_at(const Vec3& corner, Index edge) const {
        const Vec3 middle =
            (vertices_[edges_.from(edge)] + vertices_[edges_.to(edge)] + vertices_[edges_.apex(edge)]) / 3.0;
        const Vec3 step = 1e-3 * (middle - corner), &face = faces_[edge / 3];
        const auto near = face == Vec3{0} ? std::nullopt : implicit_.project(corner + step, face, length(step));
        return near && dot(near->normal, face) > 0.7 ? near->normal : face;
    }

    Crease fit_crease(Index edge) const {
        Crease crease = as_drawn(edge);
        const double span = length(chord(edge));
        const Vec3 along = chord(edge) / span, leftwards = crease.left[0] - crease.right[0];
        const std::array ends{&normals_[edges_.from(edge)], &normals_[edges_.to(edge)]};
        std::array<Vec3, 2> tangents{};
        for (std::size_t k = 0; k < 2; ++k) {
            const std::size_t side = ends[k]->side_of(leftwards);
            const Vec3 end = crease.controls[3 * k];
            crease.left[k] = ends[k]->is_crease() ? ends[k]->sides[side] : normal_at(end, edge);
            crease.right[k] = ends[k]->is_crease() ? ends[k]->sides[1 - side] : normal_at(end, edges_.twin(edge));
            const Vec3 across = cross(crease.left[k], crease.right[k]);
            tangents[k] = length(across) > 1e-4 ? normalize(across) : along;
            tangents[k] *= dot(tangents[k], along) < 0 ? -1 : 1;
        }
        const double turn = length(crease.left[1] - crease.left[0]) + length(crease.right[1] - crease.right[0]);
        crease.curved = turn > 1e-6;
        crease.slack = crease.curved ? 0.005 + 0.1 * turn * turn : 0;
        // With handles this long, a cubic is within a few parts in a billion of a short circular arc.
        const double handle = 2 * span / (3 * (1 + 0.5 * dot(tangents[0] + tangents[1], along)));
        crease.controls[1] = crease.controls[0] + handle * tangents[0];
        crease.controls[2] = crease.controls[3] - handle * tangents[1];
        return crease;
    }

    void add_face(Index first) {
        Face face{.normal = faces_[first / 3]};
        bool by_curve = false, has_corner = false;
        for (Index k = 0; k < 3; ++k) {
            face.corners[k] = vertices_[edges_.from(first + k)];
            by_curve = by_curve || on_curve_[edges_.from(first + k)];
            has_corner = has_corner || normals_[edges_.from(first + k)].is_corner();
            const Crease* crease = crease_on(first + k);
            const Crease edge = crease ? *crease : as_drawn(first + k);
            if (length(edge.left[0] - edge.right[0]) > 1e-6 && !FeatureBuilder::is_convex(edge)) {
                face.concave_edges |= static_cast<std::uint8_t>(1U << k);
                in_hollow_[edges_.from(first + k)] = in_hollow_[edges_.to(first + k)] = true;
            }
        }
        const Vec3 middle = (face.corners[0] + face.corners[1] + face.corners[2]) / 3.0;
        const auto anchor = face.normal == Vec3{0} ? std::nullopt : implicit_.project(middle, face.normal, reach());
        const Fit fit = anchor ? sample(first, face, *anchor) : Fit::rough;
        fits_.push_back(fit);
        if (fit == Fit::curved || (fit == Fit::flat && by_curve))
            add_sheets(face, *anchor, by_curve, has_corner);
        else if (face.normal != Vec3{0})
            builder.add_flat_face(face);
    }

    /// One sheet, and another for each corner that bends quite differently, as where a fillet leaves a flat face.
    void add_sheets(const Face& face, const SurfacePoint& anchor, bool by_curve, bool has_corner) {
        double bulge = 0;
        for (const Vec3& point : points_)
            bulge = std::max(bulge, std::abs(dot(point - face.corners[0], face.normal)));
        const double pad = 0.35 * bulge + (by_curve ? 0.3 * tolerance_ : 0);
        builder.add_sheet(face, anchor, points_, facings_, pad);
        const std::size_t main = builder.features.sheets.size() - 1;
        Mat3 latest = anchor.curvature;
        // Towards a cone's tip the curvature triples again and again.
        constexpr double shares[] = {0.3, 0.09, 0.025};
        for (std::size_t k = 0; k < 9; ++k) {
            if (!has_corner && k % 3 != 2)
                continue;
            const Vec3 place = glm::mix(face.corners[k / 3], anchor.position, shares[k % 3]);
            const auto near = implicit_.project(place, anchor.normal, reach());
            const auto differs = [&](const Mat3& known) {
                const double change = magnitude(near->curvature - known);
                return change > 0.65 * std::max(magnitude(near->curvature), magnitude(known)) &&
                       change * tolerance_ > 1e-4;
            };
            if (near && length(near->normal - anchor.normal) < 0.7 && differs(anchor.curvature) && differs(latest)) {
                builder.add_sheet(face, *near, points_, facings_, pad);
                builder.features.sheets[main].uneven = true;
                latest = near->curvature;
            }
        }
    }

    double reach() const { return 2.5 * tolerance_; }

    /// Gathers true points and normals at a triangle's centre, its corners and the middles of its edges.
    Fit sample(Index first, const Face& face, const SurfacePoint& anchor) {
        points_ = {anchor.position};
        facings_ = {anchor.normal};
        for (Index k = 0; k < 3; ++k) {
            points_.push_back(face.corners[k]);
            if (const VertexNormals& normals = normals_[edges_.from(first + k)]; !normals.is_corner())
                facings_.push_back(normals.towards(anchor.normal));
            const Vec3 middle = face.corners[k] + 0.5 * chord(first + k);
            if (const Crease* crease = crease_on(first + k)) {
                points_.push_back(crease->at(0.5).position);
                for (const Vec3& normal : first + k < edges_.twin(first + k) ? crease->left : crease->right)
                    facings_.push_back(normal);
            } else if (const auto found =
                           implicit_.project(glm::mix(middle, anchor.position, 0.02), anchor.normal, reach());
                       found && length(found->normal - anchor.normal) < 0.7) {
                points_.push_back(found->position);
                facings_.push_back(found->normal);
            }
        }
        double spread = 0;
        for (const Vec3& normal : facings_)
            spread = std::max(spread, length(normal - face.normal));
        return spread < 1e-7 ? Fit::flat : spread < 0.9 ? Fit::curved : Fit::rough;
    }

    void add_edge(Index edge) {
        const Fit left = fits_[edge / 3], right = fits_[edges_.twin(edge) / 3];
        const Crease* known = crease_on(edge);
        Crease crease = known ? *known : as_drawn(edge);
        crease.meets_concave_edge = {in_hollow_[edges_.from(edge)], in_hollow_[edges_.to(edge)]};
        const bool sharp =
            known || left == Fit::rough || right == Fit::rough || (left == Fit::flat && right == Fit::flat);
        if (sharp && FeatureBuilder::is_convex(crease))
            builder.add_crease(crease);
    }

    void add_tip(Index vertex) {
        bool sharp = normals_[vertex].is_corner() || (normals_[vertex].is_crease() && chained_[vertex] < 2);
        bool curved = false;
        points_.clear();
        facings_.clear();
        edges_.around(vertex, [&](Index edge) {
            const Fit fit = fits_[edge / 3];
            sharp = sharp || fit == Fit::rough;
            curved = curved || fit == Fit::curved;
            facings_.push_back(faces_[edge / 3]);
            // The spoke is the tangent of the arc over this edge, which lies as far from the chord as at its far end.
            Vec3 spoke = chord(edge);
            const VertexNormals& far = normals_[edges_.to(edge)];
            if (const Crease* crease = crease_on(edge))
                spoke = edge < edges_.twin(edge) ? crease->at(0).first : -crease->at(1).first;
            else if (fit == Fit::curved && !far.is_corner())
                spoke += dot(far.towards(faces_[edge / 3]), spoke) * far.towards(faces_[edge / 3]);
            points_.push_back(unit_or_zero(spoke));
        });
        if (sharp)
            builder.add_tip(vertices_[vertex], points_, facings_, curved ? 0.03 : 0);
    }

    const Implicit& implicit_;
    const std::vector<Vec3>& vertices_;
    const std::vector<VertexNormals>& normals_;
    double tolerance_;
    HalfEdges edges_;
    std::vector<Vec3> faces_; ///< The normal of each triangle.
    std::vector<Fit> fits_;
    std::map<Index, Crease> creases_;        ///< By the lower of their half-edges, convex or not.
    std::vector<bool> on_curve_, in_hollow_; ///< Whether a vertex is on a curved crease, and on a concave edge.
    std::vector<int> chained_;               ///< In how many directions a crease was followed from each vertex.
    std::vector<Vec3> points_, facings_;
};

} // namespace

Features formula_features(const Implicit& implicit, const FittedMesh& fitted, double tolerance, FeatureHulls& hulls) {
    return std::move(FormulaFeatures(implicit, fitted, tolerance, hulls).builder.features);
}

} // namespace carom::solids
