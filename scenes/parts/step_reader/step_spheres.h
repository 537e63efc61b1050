#pragma once

#include <STEPControl_Reader.hxx>

#include <vector>

// An outline on a sphere bounds two faces. Where it runs through the poles, Open CASCADE may take the wrong one,
// depending on where the sphere's seam lies. It then turns that face over to close the shell, which gives it away.
namespace carom::inline parts {

/// The entity numbers of the spherical faces that face the other way than the file says, unlike the rest of their
/// shell. The reader has made its transfer.
std::vector<int> inverted_spheres(STEPControl_Reader& reader);

/// Gives one of those faces an equal sphere, turned about its poles. Call it before the transfer.
void turn_seam(STEPControl_Reader& reader, int face, double angle);

} // namespace carom::inline parts
