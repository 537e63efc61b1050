#pragma once

#include "app/assembly/core/bench.h"
#include "app/assembly/core/worker_gl.h"
#include "app/shell/document.h"

namespace carom::inline assembly {

/// Where assembly mode's assembly or fit check comes from and goes to.
class AssemblyFiles final : public Document {
public:
    explicit AssemblyFiles(Shell& shell) : Document(shell, "assembly") {}

    std::string title() const override { return bench_ ? bench_->title() : "Assembly"; }
    std::vector<std::string> inputs() const override;

    /// Opens the files of some components and, last, a shell's.
    void open_fit(const std::vector<std::string>& files);
    /// Null until something has been opened.
    Bench* bench() const { return bench_.get(); }
    bool opening() const;
    bool has_worker_context() const { return gl_ != nullptr; }

private:
    void read(const Reading& reading) override { start(reading, false); }
    void compose(const std::string& path, const Composed& done) override;
    bool edited() const override { return bench_ && bench_->modified(); }
    std::uint64_t revision() const override { return bench_ ? bench_->revision() : 0; }

    void start(const Reading& reading, bool as_fit);
    WorkerGl& worker_context();

    std::unique_ptr<WorkerGl> gl_; ///< Made when it is first needed.
    std::unique_ptr<Bench> bench_;
};

} // namespace carom::inline assembly
