// The driver as a shared library: its symbols, its side of the loader interface, old processors, and what it leaves.
#include <dlfcn.h>
#include <malloc.h>
#include <sys/resource.h>
#include <vulkan/vk_icd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>
#include <thread>

#include "tests/icd/fixture.h"

namespace scoria::driver_test {
namespace {

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool sanitized = true;
#else
constexpr bool sanitized = false;
#endif

std::string output_of(const std::string& command) {
  FILE* pipe = popen(command.c_str(), "r");  // NOLINT(bugprone-command-processor): the commands are the tests' own.
  REQUIRE(pipe);
  std::string output;
  for (int c = std::fgetc(pipe); c != EOF; c = std::fgetc(pipe)) output += static_cast<char>(c);
  CHECK_MESSAGE(pclose(pipe) == 0, command, " printed: ", output);
  return output;
}

// The driver names its threads, and a sanitizer's has the program's name.
bool is_driver_thread(const std::filesystem::path& task) {
  std::string name;
  std::ifstream(task / "comm") >> name;
  return name.starts_with("scoria-");
}

// A thread that has been joined may still be listed for a moment.
bool no_driver_thread_is_left() {
  for (int attempt = 0; attempt < 1000; ++attempt) {
    if (std::ranges::none_of(std::filesystem::directory_iterator("/proc/self/task"), is_driver_thread)) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return false;
}

struct MemoryUse {
  size_t mapped = 0;
  size_t resident = 0;
};

MemoryUse memory_use() {
  constexpr size_t page_size = 4096;
  MemoryUse pages;
  std::ifstream("/proc/self/statm") >> pages.mapped >> pages.resident;
  return {pages.mapped * page_size, pages.resident * page_size};
}

TEST_CASE("the library exports only the loader's entry points") {
  CHECK(output_of("nm --dynamic --defined-only --just-symbols '" SCORIA_LIBRARY "'") ==
        "vk_icdGetInstanceProcAddr\nvk_icdGetPhysicalDeviceProcAddr\nvk_icdNegotiateLoaderICDInterfaceVersion\n");
}

TEST_CASE("the library needs only the C and C++ runtimes") {
  std::set<std::string> allowed = {"ld-linux-x86-64", "libc", "libgcc_s", "libm", "libstdc++"};
  if (sanitized) allowed.insert({"libasan", "libtsan", "libubsan"});
  std::istringstream headers(output_of("objdump --private-headers '" SCORIA_LIBRARY "'"));
  int needed = 0;
  for (std::string word; headers >> word;) {
    if (word != "NEEDED" || !(headers >> word)) continue;
    CHECK_MESSAGE(allowed.contains(word.substr(0, word.find(".so"))), word);
    ++needed;
  }
  CHECK(needed > 0);
}

TEST_CASE("the loader interface is negotiated, and without an instance gives only global commands") {
  void* library = dlopen(SCORIA_LIBRARY, RTLD_NOW);
  REQUIRE(library);
  const auto find = reinterpret_cast<PFN_vk_icdGetInstanceProcAddr>(dlsym(library, "vk_icdGetInstanceProcAddr"));
  const auto negotiate = reinterpret_cast<PFN_vk_icdNegotiateLoaderICDInterfaceVersion>(
      find(nullptr, "vk_icdNegotiateLoaderICDInterfaceVersion"));
  for (auto [version, agreed] : {std::pair{5U, 5U}, {7U, 7U}, {100U, 7U}}) {
    CHECK(negotiate(&version) == VK_SUCCESS);
    CHECK(version == agreed);
  }
  uint32_t too_old = 4;
  CHECK(negotiate(&too_old) == VK_ERROR_INCOMPATIBLE_DRIVER);

  const auto is_global = [&](const char* name) { return find(nullptr, name) != nullptr; };
  CHECK(is_global("vkCreateInstance"));
  CHECK(is_global("vkGetInstanceProcAddr"));
  CHECK_FALSE(is_global("vkCreateDevice"));
  CHECK_FALSE(is_global("vkNoSuchCommand"));
  dlclose(library);
}

// qemu cannot map a sanitizer's shadow memory.
TEST_CASE("a processor without AVX2 gets no device and a reason, and other drivers are still listed" *
          doctest::skip(sanitized)) {
  const ScopedVariable drivers("VK_DRIVER_FILES", SCORIA_MANIFEST ":" OTHER_MANIFEST);
  const ScopedVariable devices("SCORIA_DEVICE", "all");
  CHECK(output_of("'" LIST_DEVICES "'").find("device: Scoria CPU") != std::string::npos);

  const std::string output = output_of("qemu-x86_64 -cpu Nehalem '" LIST_DEVICES "'");
  INFO(output);
  CHECK(output.find("device: Scoria") == std::string::npos);
  CHECK(output.find("device: Another device") != std::string::npos);
  CHECK(output.find("message: Scoria CPU is unavailable") != std::string::npos);
  CHECK(output.find("AVX2") != std::string::npos);
}

TEST_CASE("500 instances and devices leave no memory and no thread behind") {
  const shader_source::Spirv spirv = glsl("layout(binding = 0) buffer B { uint x; }; void main() { x = 7; }");
  const auto cycles = [&](int count) {
    for (int i = 0; i < count; ++i) {
      TestInstance instance(false);
      const TestDevice device(instance, {});
      const Buffer buffer = device.zeroed_words(size_t{1} << 15);
      const Kernel kernel(device, spirv, {.bindings = {storage_buffer}});
      Commands(device).bind(kernel, {buffer}).dispatch(1).run();
      REQUIRE(buffer.as<uint32_t>()[0] == 7);
    }
  };
  cycles(20);
  const size_t resident = memory_use().resident;
  const size_t heap = mallinfo2().uordblks;
  cycles(500);
  CHECK(no_driver_thread_is_left());
  // ASan holds on to freed memory, and has its own check for leaks.
  if (!sanitized) {
    CHECK(memory_use().resident < resident + (1 << 20));
    CHECK(mallinfo2().uordblks < heap + 16384);
  }
}

// A sanitizer cannot live with a limit on the address space.
TEST_CASE("a dispatch that cannot get its scratch memory loses the device" * doctest::skip(sanitized)) {
  const ScopedVariable cpu("SCORIA_DEVICE", "cpu");
  TestInstance instance(false);
  const TestDevice device(instance, {});
  const Kernel kernel(device, glsl(R"(
    layout(local_size_x = 1024) in;
    layout(binding = 0) buffer B { uint index; };
    void main() { uint big[65536]; big[index] = gl_LocalInvocationIndex; barrier(); index = big[index / 2]; })"),
                      {.bindings = {storage_buffer}});
  const Buffer buffer = device.zeroed_words(1);
  Commands commands(device);
  commands.bind(kernel, {buffer}).dispatch(1).finish();

  rlimit usual = {};
  REQUIRE(getrlimit(RLIMIT_AS, &usual) == 0);
  const rlimit tight = {memory_use().mapped + (size_t{128} << 20), usual.rlim_max};
  REQUIRE(setrlimit(RLIMIT_AS, &tight) == 0);
  CHECK_THROWS_WITH(commands.run(), doctest::Contains("VK_ERROR_DEVICE_LOST"));
  setrlimit(RLIMIT_AS, &usual);
  CHECK(vkDeviceWaitIdle(device.handle()) == VK_ERROR_DEVICE_LOST);
  instance.expect_message("vkDeviceWaitIdle: out of host memory");
}

}  // namespace
}  // namespace scoria::driver_test
