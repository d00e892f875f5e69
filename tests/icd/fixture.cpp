#include "tests/icd/fixture.h"

#include <cstdlib>
#include <utility>

namespace scoria::driver_test {

namespace {

// ThreadSanitizer reports on the validation layer's own threads, and the layer's locks would hide races of the
// driver's.
#ifdef __SANITIZE_THREAD__
constexpr bool can_validate = false;
#else
constexpr bool can_validate = true;
#endif

void set_variable(const char* name, const char* value) { value ? setenv(name, value, 1) : unsetenv(name); }

const char* driver_manifest() {
  const char* other = std::getenv("TEST_DRIVER_MANIFEST");
  return other ? other : SCORIA_MANIFEST;
}

}  // namespace

shader_source::Spirv glsl(std::string_view source) {
  return shader_source::compile_glsl("#version 460\n" + std::string(source));
}

Words words_of(const Buffer& buffer) {
  const std::span<uint32_t> words = buffer.as<uint32_t>();
  return {words.begin(), words.end()};
}

ScopedVariable::ScopedVariable(const char* name, const char* value) : name_(name) {
  if (const char* old = std::getenv(name)) saved_ = old;
  set_variable(name, value);
}

ScopedVariable::~ScopedVariable() { set_variable(name_, saved_ ? saved_->c_str() : nullptr); }

TestInstance::TestInstance(bool validation, uint32_t api_version, std::vector<const char*> extensions)
    : Instance({.driver_manifest = driver_manifest(),
                .validation = validation && can_validate,
                .api_version = api_version,
                .extensions = std::move(extensions)}) {}

TestInstance::~TestInstance() {
  for (const Message& message : take_messages()) FAIL_CHECK("unexpected message: ", message.text);
}

void TestInstance::expect_message(std::string_view text) {
  std::string messages;
  for (const Message& message : take_messages()) messages += message.text + '\n';
  CHECK_MESSAGE(messages.find(text) != std::string::npos, "no \"", std::string(text), "\" in: ", messages);
}

void TestDevice::run(std::string_view source, const std::vector<Descriptor>& descriptors, uint32_t workgroups,
                     KernelOptions options) const {
  options.bindings = types_of(descriptors);
  const Kernel kernel(*this, glsl(source), options);
  Commands(*this).bind(kernel, descriptors).dispatch(workgroups).run();
}

void on_every_device(const std::function<void(TestDevice&)>& body) { on_every_device({}, body); }

void on_every_device(const TestOptions& options, const std::function<void(TestDevice&)>& body) {
  const ScopedVariable devices("SCORIA_DEVICE", options.emulated_too ? "all" : "cpu");
  TestInstance instance(options.validation);
  for (VkPhysicalDevice physical_device : instance.physical_devices()) {
    TestDevice device(
        instance,
        {.physical_device = physical_device, .extensions = options.extensions, .extension_features = options.features});
    INFO("on ", std::string(device.properties().deviceName));
    body(device);
  }
  CHECK_FALSE(instance.physical_devices().empty());
}

}  // namespace scoria::driver_test
