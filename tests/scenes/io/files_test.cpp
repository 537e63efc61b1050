#include "scenes/io/input_file.h"
#include "scenes/io/output_file.h"
#include "scenes/io/paths.h"
#include "tests/support/temporary_folder.h"

#include <carom/error.h>
#include <doctest/doctest.h>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace carom {
namespace {

using doctest::Contains;

TEST_CASE("Reading names the file and the cause") {
    const TemporaryFolder folder;
    const std::string path = folder.write("a", "12345");
    CHECK(read_file(path, 5) == "12345");
    CHECK_THROWS_WITH_AS(read_file(path, 4), Contains{"/a: the file is larger than the limit"}, Error);
    CHECK_THROWS_WITH_AS(read_file(folder.path("b"), 9), Contains{"/b: no such file"}, Error);
    CHECK_THROWS_WITH_AS(read_file(folder.path(), 9), Contains{"is a folder"}, Error);
    CHECK_THROWS_WITH_AS(read_text_file(folder.write("c", {"PK\3\4\0\0", 6}), 9), Contains{"not a text file"}, Error);
}

TEST_CASE("A file is replaced whole or not at all") {
    const TemporaryFolder folder;
    const std::string path = folder.write("a", "old"), large(300'000, 'x');
    chmod(path.c_str(), 0640);
    {
        OutputFile abandoned{path};
        abandoned.write(large);
    }
    CHECK(folder.read("a") == "old");
    write_file(path, large);
    CHECK(folder.read("a") == large);
    CHECK(list_folder(folder.path()) == std::vector{path});
    struct stat status {};
    stat(path.c_str(), &status);
    CHECK((status.st_mode & 0777U) == 0640);
}

TEST_CASE("Links, pipes and devices are written through, not replaced") {
    const TemporaryFolder folder;
    REQUIRE(symlink("target", folder.path("link").c_str()) == 0);
    write_file(folder.path("link"), "text");
    CHECK(folder.read("target") == "text");

    REQUIRE(mkfifo(folder.path("pipe").c_str(), 0600) == 0);
    const int reader = open(folder.path("pipe").c_str(), O_RDONLY | O_NONBLOCK);
    write_file(folder.path("pipe"), "text");
    char received[8];
    CHECK(read(reader, received, sizeof received) == 4);
    close(reader);

    write_file("/dev/null", "text");
    CHECK(!is_regular_file("/dev/null"));
}

TEST_CASE("Nothing waits on a named pipe, a socket or a device") {
    const TemporaryFolder folder;
    const std::string named = folder.path("pipe"), socket = folder.path("socket");
    REQUIRE(mkfifo(named.c_str(), 0600) == 0);
    REQUIRE(mknod(socket.c_str(), S_IFSOCK | 0600, 0) == 0);
    CHECK_THROWS_WITH_AS(read_file(named, 9), Contains{"/pipe: this is a pipe"}, Error);
    CHECK_THROWS_WITH_AS(read_file(socket, 9), Contains{"this is a socket"}, Error);
    CHECK_THROWS_WITH_AS(read_file("/dev/zero", 9), Contains{"this is a device"}, Error);
    CHECK_THROWS_WITH_AS(write_file(named, "text"), Contains{"that nothing reads"}, Error);
}

TEST_CASE("A pipe that the shell opened is read") {
    int ends[2];
    REQUIRE(pipe(ends) == 0);
    CHECK(write(ends[1], "text", 4) == 4);
    close(ends[1]);
    CHECK(read_file("/dev/fd/" + std::to_string(ends[0]), 9) == "text");
    close(ends[0]);
}

TEST_CASE("A failed write is reported") {
    const TemporaryFolder folder;
    CHECK_THROWS_WITH_AS(write_file("/dev/full", "text"), "/dev/full: cannot write: No space left on device", Error);
    CHECK_THROWS_WITH_AS(OutputFile{folder.path("gone/a")}, Contains{"gone/a: cannot write: no such folder"}, Error);
    CHECK_THROWS_WITH_AS(OutputFile{folder.path()}, Contains{"Is a directory"}, Error);
}

TEST_CASE("Paths written in a file lead back to their target") {
    CHECK(resolve_path("scenes", "parts\\gear.stl") == "scenes/parts/gear.stl");
    CHECK(resolve_path("scenes", "/parts/gear.stl") == "/parts/gear.stl");
    CHECK(resolve_path("", "gear.stl") == "gear.stl");
    CHECK(relative_path("/project/scenes", "/project/parts/gear.stl") == "../parts/gear.stl");
    CHECK(absolute_path("/a/./b/../c/") == "/a/c");
    CHECK(lowercase_extension("a.b/Gear.STL") == ".stl");
}

} // namespace
} // namespace carom
