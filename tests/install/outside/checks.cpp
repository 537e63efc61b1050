// Runs a lesson, checks an assembly and a fit, and reads any part files that are named.
#include <carom/assembly.h>
#include <carom/error.h>
#include <carom/fit.h>
#include <carom/scene.h>

#include <cstdio>

int main(int argc, char** argv) {
    using namespace carom;
    const SceneDocument scene{{.source = "projectile", .settings = {"parameter.angle.value=30"}}};
    scene.save("thrown.toml");
    SceneRun run{SceneDocument{{.source = "thrown.toml"}}};
    run.run(1);
    std::printf("range %.4f m\n", run.read("range"));

    Assembly assembly{{"shaft_in_bearing"}};
    assembly.choose({.base = "0"});
    std::printf("%s\n", AssemblyCheck{assembly}.verdict().c_str());
    std::printf("%zu components\n", ShellFit{{"ear_canal"}}.check().components.size());

    Progress progress;
    progress.cancel();
    try {
        AssemblyCheck{assembly, {}, &progress}.passes();
    } catch (const Cancelled&) {
        std::printf("cancelled\n");
    }
    try {
        run.read("bal.speed");
    } catch (const Error& error) {
        std::printf("refused: %s\n", error.what());
    }
    if (argc > 1)
        std::printf("%zu parts\n", PartSet{{argv + 1, argv + argc}}.size());
}
