#pragma once

#include "app/assembly/core/bench.h"
#include "app/assembly/fit/fit_state.h"

namespace carom::inline assembly {

/// The fit view: components that the user moves about in a see-through shell.
std::unique_ptr<Bench> make_fit_bench(Shell& shell, std::shared_ptr<const LoadedFit> loaded);

} // namespace carom::inline assembly
