#include <array>
#include <cstdio>
#include <memory>

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <horo/experiments/report/svg_to_png.hpp>
#include <horo/framework/core/error.hpp>

namespace horo {

std::string svg_to_png(const std::string& svg, int zoom) {
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;
  const File in(std::tmpfile(), std::fclose);
  const File out(std::tmpfile(), std::fclose);
  if (!in || !out || std::fwrite(svg.data(), 1, svg.size(), in.get()) < svg.size() ||
      std::fseek(in.get(), 0, SEEK_SET) != 0)
    throw Error("cannot write a temporary file for rsvg-convert");

  std::string program = "rsvg-convert";
  std::string option = fmt::format("--zoom={}", zoom);
  const std::array<char*, 3> arguments{program.data(), option.data(), nullptr};
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_adddup2(&streams, fileno(in.get()), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&streams, fileno(out.get()), STDOUT_FILENO);
  pid_t child = 0;
  const int failure = posix_spawnp(&child, program.c_str(), &streams, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&streams);
  if (failure != 0)
    throw InputError(
        "a PNG image needs the program rsvg-convert, which Debian has in librsvg2-bin; an SVG image does "
        "not");
  if (int status = 0; waitpid(child, &status, 0) != child || status != 0) throw Error("rsvg-convert failed");

  std::string png(lseek(fileno(out.get()), 0, SEEK_END), '\0');
  if (pread(fileno(out.get()), png.data(), png.size(), 0) != std::ssize(png))
    throw Error("cannot read the output of rsvg-convert");
  return png;
}

}  // namespace horo
