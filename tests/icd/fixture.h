// Runs a test's body on each of Scoria's devices, through the loader and the validation layer.
// To check a test against another driver, set TEST_DRIVER_MANIFEST to that driver's manifest.
#pragma once

#include <doctest/doctest.h>

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/buffer.h"
#include "client/commands.h"
#include "shader_source/shader_source.h"

namespace scoria::driver_test {

using namespace client;
using Words = std::vector<uint32_t>;

inline constexpr VkPipelineBindPoint compute = VK_PIPELINE_BIND_POINT_COMPUTE;

// The source needs no #version line.
shader_source::Spirv glsl(std::string_view source);

Words words_of(const Buffer& buffer);

// Sets an environment variable, or unsets it if the value is null, for as long as it lives.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const char* value);
  ~ScopedVariable();

 private:
  const char* name_;
  std::optional<std::string> saved_;
};

// Scoria alone. When it dies, any message that the test has not expected is a failure.
class TestInstance : public Instance {
 public:
  // A test of what the driver does with invalid usage turns validation off.
  explicit TestInstance(bool validation = true, uint32_t api_version = VK_API_VERSION_1_3,
                        std::vector<const char*> extensions = {});
  ~TestInstance();

  // Takes the messages so far, and checks that one of them holds the text.
  void expect_message(std::string_view text);
};

class TestDevice : public Device {
 public:
  TestDevice(TestInstance& owner, const DeviceOptions& options) : Device(owner, options), instance(owner) {}

  Buffer zeroed_words(size_t count) const { return Buffer::zeroed(*this, count * sizeof(uint32_t)); }
  Buffer holding(const Words& words) const { return Buffer::holding(*this, words); }

  bool is_emulated() const { return std::string_view(properties().deviceName).ends_with("(emulated)"); }

  // Runs a shader whose bindings are these descriptors.
  void run(std::string_view source, const std::vector<Descriptor>& descriptors, uint32_t workgroups = 1,
           KernelOptions options = {}) const;

  TestInstance& instance;
};

struct TestOptions {
  bool validation = true;
  std::vector<const char*> extensions;
  void* features = nullptr;  // A chain of their feature structures, which are filled in and enabled.
  bool emulated_too = true;
};

inline const TestOptions invalid_usage = {.validation = false};
inline const TestOptions cpu_only = {.emulated_too = false};

void on_every_device(const std::function<void(TestDevice&)>& body);
void on_every_device(const TestOptions& options, const std::function<void(TestDevice&)>& body);

}  // namespace scoria::driver_test
