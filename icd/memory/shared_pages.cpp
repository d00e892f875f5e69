#include "icd/memory/shared_pages.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <utility>

#include "icd/api/failure.h"

namespace scoria::icd {
namespace {

// So that no holder of the file can take pages from under another's mapping.
constexpr int seals = F_SEAL_SHRINK | F_SEAL_SEAL;

}  // namespace

std::shared_ptr<SharedPages> SharedPages::create(size_t size) {
  auto pages = std::make_shared<SharedPages>();
  const int file = pages->descriptor_ = memfd_create("scoria", MFD_CLOEXEC | MFD_ALLOW_SEALING);
  if (file < 0 || ftruncate(file, size) != 0 || fcntl(file, F_ADD_SEALS, seals) != 0 || !pages->map(file, size)) {
    fail(VK_ERROR_OUT_OF_HOST_MEMORY, "the system refused a file of {} shared bytes", size);
  }
  return pages;
}

std::shared_ptr<SharedPages> SharedPages::import(int descriptor, size_t size) {
  auto pages = std::make_shared<SharedPages>();
  struct stat status = {};
  const int found = fcntl(descriptor, F_GET_SEALS);
  if (found < 0 || (found & seals) != seals || fstat(descriptor, &status) != 0 || std::cmp_less(status.st_size, size) ||
      !pages->map(descriptor, size)) {
    fail(VK_ERROR_INVALID_EXTERNAL_HANDLE, "descriptor {} is not for {} bytes that Scoria exported", descriptor, size);
  }
  pages->descriptor_ = descriptor;
  return pages;
}

SharedPages::~SharedPages() {
  if (!bytes_.empty()) munmap(bytes_.data(), bytes_.size());
  if (descriptor_ >= 0) close(descriptor_);
}

int SharedPages::new_descriptor() const {
  const int copy = fcntl(descriptor_, F_DUPFD_CLOEXEC, 0);
  if (copy < 0) fail(VK_ERROR_TOO_MANY_OBJECTS, "the process can open no more files");
  return copy;
}

bool SharedPages::map(int descriptor, size_t size) {
  void* address = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  if (address != MAP_FAILED) bytes_ = {static_cast<std::byte*>(address), size};
  return address != MAP_FAILED;
}

}  // namespace scoria::icd
