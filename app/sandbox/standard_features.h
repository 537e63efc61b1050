#pragma once

namespace carom::inline sandbox {

class Sandbox;

/// Calls each feature's own add_ function, and takes up the first tool and the first panel.
void add_features(Sandbox& sandbox);

} // namespace carom::inline sandbox
