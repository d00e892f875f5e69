#include "i915_mock/i915_mock.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <i915_drm.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xf86drm.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdarg>
#include <cstring>
#include <map>
#include <mutex>
#include <string_view>

#include "support/bits.h"

namespace scoria::i915_mock {
namespace {

constexpr const char* render_node = "/i915_mock/render";
constexpr uint16_t intel_vendor = 0x8086, tiger_lake_gt2 = 0x9a49;
constexpr uint16_t subslices = 6, subslice_units = 16;
constexpr uint64_t memory_bytes = uint64_t{4} << 30;
constexpr uint64_t file_bytes = uint64_t{1} << 40;  // Offsets are never used again.
constexpr uint64_t page_bytes = 4096;
constexpr unsigned address_bits = 48;

int parameter_value(int parameter) {
  switch (parameter) {
    case I915_PARAM_CHIPSET_ID: return tiger_lake_gt2;
    case I915_PARAM_CS_TIMESTAMP_FREQUENCY: return 19'200'000;
    case I915_PARAM_MMAP_GTT_VERSION: return 4;
    case I915_PARAM_SUBSLICE_MASK: return bit_mask(subslices);
    case I915_PARAM_EU_TOTAL: return subslices * subslice_units;
    default: return 1;  // Nearly all the others ask whether a feature exists.
  }
}

// A query is first asked for its length, and then for its head and the array that follows.
template <typename Head, typename Tail>
void reply(drm_i915_query_item& item, const Head& head, const Tail& tail) {
  if (item.length != 0) {
    auto* data = reinterpret_cast<std::byte*>(item.data_ptr);
    std::memcpy(data, &head, sizeof head);
    std::memcpy(data + sizeof head, &tail, sizeof tail);
  }
  item.length = sizeof head + sizeof tail;
}

void answer(drm_i915_query_item& item) {
  if (item.query_id == DRM_I915_QUERY_TOPOLOGY_INFO) {
    // The masks of the slices, of their subslices, and of each one's units.
    std::array<uint8_t, 2 + subslices * subslice_units / 8> masks;
    masks.fill(0xff);
    masks[0] = 1;
    masks[1] = bit_mask(subslices);
    drm_i915_query_topology_info topology{};
    topology.max_slices = topology.subslice_offset = topology.subslice_stride = 1;
    topology.max_subslices = subslices;
    topology.max_eus_per_subslice = subslice_units;
    topology.eu_offset = topology.eu_stride = 2;
    reply(item, topology, masks);
  } else if (item.query_id == DRM_I915_QUERY_ENGINE_INFO) {
    reply(item, std::array<uint32_t, 4>{1}, drm_i915_engine_info{.engine = {I915_ENGINE_CLASS_RENDER}});
  } else if (item.query_id == DRM_I915_QUERY_MEMORY_REGIONS) {
    reply(item, std::array<uint32_t, 4>{1},
          drm_i915_memory_region_info{.probed_size = memory_bytes, .unallocated_size = memory_bytes});
  } else {
    item.length = -EINVAL;
  }
}

void describe(drm_version& version) {
  const auto text = [](char* to, size_t& length, std::string_view value) {
    if (to) value.copy(to, length);
    length = value.size();
  };
  text(version.name, version.name_len, "i915");
  text(version.date, version.date_len, "0");
  text(version.desc, version.desc_len, "mock");
  version.version_major = 1;
}

// Each buffer object is a range of the node's file.
class Kernel {
 public:
  int open() {
    const std::lock_guard lock(mutex_);
    if (file_ < 0) {
      file_ = memfd_create("i915_mock", MFD_CLOEXEC);
      struct stat status {};
      if (file_ < 0 || ftruncate(file_, file_bytes) != 0 || fstat(file_, &status) != 0) return -1;
      device_ = status.st_dev;
      inode_ = status.st_ino;
    }
    return fcntl(file_, F_DUPFD_CLOEXEC, 0);
  }

  bool owns(int descriptor) const {
    struct stat status {};
    return inode_ != 0 && fstat(descriptor, &status) == 0 && status.st_ino == inode_ && status.st_dev == device_;
  }

  void watch(std::function<void(const Submission&)> watcher) {
    const std::lock_guard lock(mutex_);
    watcher_ = std::move(watcher);
  }

  // A request that is not listed succeeds, and changes nothing.
  void control(uint32_t request, void* argument) {
    const std::lock_guard lock(mutex_);
    switch (request) {
      case DRM_IOCTL_VERSION: return describe(*static_cast<drm_version*>(argument));
      case DRM_IOCTL_GET_CAP: static_cast<drm_get_cap*>(argument)->value = 1; return;
      case DRM_IOCTL_I915_GETPARAM: {
        const auto* question = static_cast<drm_i915_getparam*>(argument);
        *question->value = parameter_value(question->param);
        return;
      }
      case DRM_IOCTL_I915_QUERY: {
        const auto* query = static_cast<drm_i915_query*>(argument);
        for (auto& item : std::span(reinterpret_cast<drm_i915_query_item*>(query->items_ptr), query->num_items))
          answer(item);
        return;
      }
      case DRM_IOCTL_I915_GEM_GET_APERTURE:
        static_cast<drm_i915_gem_get_aperture*>(argument)->aper_size = memory_bytes;
        return;
      case DRM_IOCTL_I915_GEM_CONTEXT_GETPARAM:
        static_cast<drm_i915_gem_context_param*>(argument)->value = uint64_t{1} << address_bits;
        return;
      // Each of these has its result first.
      case DRM_IOCTL_I915_GEM_CONTEXT_CREATE:
      case DRM_IOCTL_I915_GEM_CONTEXT_CREATE_EXT:
      case DRM_IOCTL_SYNCOBJ_CREATE: *static_cast<uint32_t*>(argument) = ++handles_; return;
      // The second begins as the first does.
      case DRM_IOCTL_I915_GEM_CREATE:
      case DRM_IOCTL_I915_GEM_CREATE_EXT: return create(*static_cast<drm_i915_gem_create*>(argument));
      case DRM_IOCTL_I915_GEM_USERPTR: static_cast<drm_i915_gem_userptr*>(argument)->handle = ++handles_; return;
      case DRM_IOCTL_GEM_CLOSE: return close(static_cast<drm_gem_close*>(argument)->handle);
      case DRM_IOCTL_I915_GEM_MMAP_OFFSET: {
        auto* mapping = static_cast<drm_i915_gem_mmap_offset*>(argument);
        mapping->offset = ranges_[mapping->handle].offset;
        return;
      }
      case DRM_IOCTL_I915_GEM_EXECBUFFER2:
      case DRM_IOCTL_I915_GEM_EXECBUFFER2_WR: return submit(*static_cast<drm_i915_gem_execbuffer2*>(argument));
      default: return;
    }
  }

 private:
  struct Range {
    uint64_t offset = 0;
    uint64_t size = 0;
  };

  void create(drm_i915_gem_create& request) {
    request.handle = ++handles_;
    request.size = align_up(request.size, page_bytes);
    ranges_[request.handle] = {end_, request.size};
    end_ += request.size;
  }

  void close(uint32_t handle) {
    const Range range = ranges_[handle];
    fallocate(file_, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, range.offset, range.size);
    ranges_.erase(handle);
  }

  void submit(const drm_i915_gem_execbuffer2& request) {
    const std::span objects(reinterpret_cast<const drm_i915_gem_exec_object2*>(request.buffers_ptr),
                            request.buffer_count);
    void* file = watcher_ && !objects.empty() ? mmap(nullptr, end_, PROT_READ, MAP_SHARED, file_, 0) : MAP_FAILED;
    if (file == MAP_FAILED) return;
    Submission submission;
    for (const auto& object : objects) {
      const Range range = ranges_[object.handle];
      submission.objects.push_back(
          {object.offset & bit_mask(address_bits), {static_cast<const std::byte*>(file) + range.offset, range.size}});
    }
    const BufferObject& batch =
        (request.flags & I915_EXEC_BATCH_FIRST) != 0 ? submission.objects.front() : submission.objects.back();
    submission.first_command = batch.address + request.batch_start_offset;
    watcher_(submission);
    munmap(file, end_);
  }

  std::mutex mutex_;
  int file_ = -1;
  dev_t device_ = 0;
  std::atomic<ino_t> inode_ = 0;
  uint32_t handles_ = 0;
  uint64_t end_ = page_bytes;
  std::map<uint32_t, Range> ranges_;
  std::function<void(const Submission&)> watcher_;
};

// It is never destroyed, since a driver may make requests as the process ends.
Kernel& kernel() {
  static auto* const one = new Kernel;
  return *one;
}

drmDevice* listed_device() {
  static std::array<char*, DRM_NODE_MAX> nodes = {const_cast<char*>("/i915_mock/card"), nullptr,
                                                  const_cast<char*>(render_node)};
  static drmPciBusInfo bus = {.dev = 2};
  static drmPciDeviceInfo chip = {.vendor_id = intel_vendor, .device_id = tiger_lake_gt2};
  static drmDevice device = {nodes.data(), 1 << DRM_NODE_RENDER, DRM_BUS_PCI, {&bus}, {&chip}};
  return &device;
}

template <typename Function>
Function* original(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

void watch_submissions(std::function<void(const Submission&)> watcher) { kernel().watch(std::move(watcher)); }

// These take the place of libdrm's and the C library's.
#pragma GCC visibility push(default)
extern "C" {

int drmGetDevices2(uint32_t /*flags*/, drmDevicePtr devices[], int max_devices) {
  if (devices && max_devices > 0) devices[0] = listed_device();
  return 1;
}

int drmGetDevice2(int /*descriptor*/, uint32_t /*flags*/, drmDevicePtr* device) {
  *device = listed_device();
  return 0;
}

void drmFreeDevice(drmDevicePtr* /*device*/) {}
void drmFreeDevices(drmDevicePtr /*devices*/[], int /*count*/) {}

int open64(const char* path, int flags, ...) {
  static auto* const next = original<int(const char*, int, ...)>("open64");
  if (std::string_view(path) == render_node) return kernel().open();
  va_list rest;
  va_start(rest, flags);
  const mode_t mode = (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  return next(path, flags, mode);
}

int ioctl(int descriptor, unsigned long request, ...) noexcept {
  static auto* const next = original<int(int, unsigned long, ...)>("ioctl");
  va_list rest;
  va_start(rest, request);
  void* argument = va_arg(rest, void*);
  va_end(rest);
  if (!kernel().owns(descriptor)) return next(descriptor, request, argument);
  kernel().control(static_cast<uint32_t>(request), argument);
  return 0;
}
}
#pragma GCC visibility pop

}  // namespace scoria::i915_mock
