#pragma once

#include "app/assembly/core/bench.h"
#include "app/assembly/core/worker_gl.h"
#include "app/assembly/parts/loaded_assembly.h"

namespace carom::inline assembly {

/// The assembly view. `open_fit` starts a fit check of some components' files and, last, a shell's.
std::unique_ptr<Bench> make_assembly_bench(Shell& shell, std::shared_ptr<const LoadedAssembly> loaded, WorkerGl& gl,
                                           std::function<void(const std::vector<std::string>&)> open_fit);

} // namespace carom::inline assembly
