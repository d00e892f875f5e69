#include "cli/help.h"

#include <algorithm>

#include "support/error.h"

namespace scoria::cli {
namespace {

constexpr Help helps[] = {
    {"scoria", "Run programs on the Scoria Vulkan driver, and inspect its shaders and pipeline caches",
     R"(Examples:
  scoria devices
  scoria run -- vulkaninfo --summary
  scoria run --cache ~/.cache/scoria --explain-cache -- ./my-program
  scoria compile blur.comp --asm
  scoria cache list ~/.cache/scoria

Environment:
  SCORIA_DEVICE      the devices that the driver offers, as a comma list, or `all`; cpu if unset
  SCORIA_THREADS     the number of worker threads
  SCORIA_TIME_LIMIT  the seconds that a submit may run; no limit if unset
  SCORIA_CACHE       a folder for a pipeline cache on disk; off if unset
  SCORIA_OPTIONS     compile options, as a comma list
  SCORIA_DEBUG       logs and dumps; `help` lists them

Exit codes, of every command but `run`:
  0  success
  1  the answer is no: a shader is refused, a cache is damaged or another driver's,
     two caches differ, or no device is offered
  2  bad arguments, or a file that cannot be read or written)"},

    {"scoria devices", "Say which devices are offered, or why none is",
     R"(Asks the Vulkan loader, as a program under `scoria run` would. Exits with 1 if no device is offered.

Examples:
  scoria devices
  scoria devices --device all --json
  scoria devices --compare /usr/share/vulkan/icd.d/lvp_icd.x86_64.json)"},

    {"scoria run", "Run a program on Scoria",
     R"(The program and its arguments follow --. It sees no other Vulkan driver. Its arguments, streams,
signals and exit status pass through unchanged.

--explain-cache reports on every pipeline once the program has ended, to stderr. --fail-on-miss,
--report and --json each imply it.

Examples:
  scoria run -- vulkaninfo --summary
  scoria run --explain-cache -- ./my-program --level 3
  scoria run --cache cache/ --fail-on-miss --json --report misses.json -- ctest

Exit codes, besides the program's own:
  1    with --fail-on-miss: the program succeeded, but a pipeline missed or none was created
  2    bad arguments, or the driver is absent
  126  the program cannot be run
  127  the program is not found)"},

    {"scoria compile", "Compile shaders as the driver would, and show the work",
     R"(Takes SPIR-V (.spv), SPIR-V text (.spvasm) and GLSL (.comp, .vert, .frag...), and folders of them.
The pipeline layout is derived from each module's bindings. A shader that is refused does not stop
the others, and gives exit code 1.

A graphics shader is compiled alone, and keeps all its outputs and inputs. With --link, two
files make one pipeline; of more files, or of a folder, those of the same name do, such as sky.vert
and sky.frag. Attributes have 32-bit components, and float colours go to R8G8B8A8_UNORM, unless flags
say otherwise.

With nothing else chosen, it shows the statistics of one shader, or a line for each of several.
With several devices, it sets their statistics side by side, and says which of them refused a shader.

Examples:
  scoria compile blur.comp --asm
  scoria compile blur.comp --device all
  scoria compile blur.spv --entry horizontal --spec RADIUS=4 --spec 1=0.5 --subgroup-size 32
  scoria compile blur.comp --ir-after unroll_loops --time
  scoria compile --link sky.vert sky.frag --attachment 0=B8G8R8A8_SRGB --blend alpha --asm
  scoria compile shaders/ --json
  scoria compile shaders/ -o new.cache && scoria cache diff old.cache new.cache)"},

    {"scoria opt", "Run chosen passes over IR text",
     R"(Checks the IR before and after each pass. Exits with 1 if it is invalid, or not yet in the form that
a pass needs. Most need it inlined, by lower_returns and inline_functions.

Examples:
  scoria opt --list
  scoria opt -p simplify,remove_dead_code sum.ir
  scoria opt -p remove_varying:slot=position:next_stage=geometry vertex.ir
  scoria compile blur.comp --ir-after spirv_to_ir | scoria opt -p lower_returns,inline_functions)"},

    {"scoria cache", "Inspect and maintain pipeline caches",
     R"(A cache is a file with the bytes of vkGetPipelineCacheData, or a folder that SCORIA_CACHE names. For
another driver's cache, the commands print the header and say whose it is.

Examples:
  scoria cache list pipelines.bin
  scoria cache diff monday.bin tuesday.bin)"},

    {"scoria cache list", "List the entries of a cache",
     R"(Examples:
  scoria cache list pipelines.bin
  scoria cache list ~/.cache/scoria --json)"},

    {"scoria cache show", "Show the key, statistics and disassembly of entries",
     R"(Source lines stand beside the instructions if the shader had line information, and its file is still
where that says.

Examples:
  scoria cache show pipelines.bin 3fa9
  scoria cache show ~/.cache/scoria blur.comp)"},

    {"scoria cache verify", "Check every entry, and name those that are damaged",
     R"(Exits with 1 if anything is damaged. The driver drops such entries, and keeps the rest.

Example:
  scoria cache verify pipelines.bin)"},

    {"scoria cache diff", "Say how two caches differ",
     R"(Pairs each new entry of the second cache with its nearest in the first, names the key's fields that
differ, and compares their statistics. Exits with 1 if the caches differ.

Example:
  scoria cache diff monday.bin tuesday.bin)"},

    {"scoria cache merge", "Join caches into a file or a folder",
     R"(The output keeps the entries that it has. It is a folder if one exists there, or if its name ends in a
slash. Nothing is written unless every input can be read.

Examples:
  scoria cache merge job1.bin job2.bin -o all.bin
  scoria cache merge pipelines.bin -o ~/.cache/scoria/)"},

    {"scoria cache prune", "Remove damaged, stale or surplus entries",
     R"(Damaged entries always go. To meet --max-size, a folder loses the entries that were used longest ago,
and a file, which records no use, loses arbitrary ones.

Examples:
  scoria cache prune pipelines.bin --other-builds
  scoria cache prune ~/.cache/scoria --unused-days 30 --max-size 200M --dry-run)"},
};

}  // namespace

const Help& help_for(std::string_view command) {
  const Help* help = std::ranges::find(helps, command, &Help::command);
  if (help == std::end(helps)) fail(ErrorKind::internal, "`{}` has no help", command);
  return *help;
}

}  // namespace scoria::cli
