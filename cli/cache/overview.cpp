#include "cli/cache/overview.h"

#include <algorithm>

#include "cli/terminal.h"
#include "pipeline/build_id.h"
#include "pipeline/cache/storage.h"
#include "pipeline/registry.h"

namespace scoria::cli {
namespace {

struct Vendor {
  uint32_t id;
  std::string_view name;
};

// PCI's ids, and from 0x10000 those of VkVendorId.
constexpr Vendor vendors[] = {
    {0x1002, "AMD"},
    {0x1010, "Imagination"},
    {0x106B, "Apple"},
    {0x10DE, "NVIDIA"},
    {0x13B5, "Arm"},
    {0x1414, "Microsoft"},
    {0x144D, "Samsung"},
    {0x14E4, "Broadcom"},
    {0x1AE0, "Google (SwiftShader)"},
    {0x5143, "Qualcomm"},
    {0x8086, "Intel"},
    {0x10005, "Mesa (lavapipe)"},
    {cache::scoria_vendor_id, "Scoria"},
};

}  // namespace

Overview read_cache(const Path& path, const cache::Visitor& visit) {
  Overview overview = {.path = path};
  overview.read = cache::read_cache(path, [&](const cache::Found& found) {
    overview.entries += 1;
    overview.from_other_builds += is_this_build(found.summary.build) ? 0 : 1;
    overview.bytes += found.record.size();
    visit(found);
  });
  return overview;
}

bool is_this_build(std::string_view build) {
  static const std::string ours = to_string(pipeline::build_id());
  return build == ours;
}

std::string owner_of(const cache::Header& header) {
  for (const codegen::Backend* backend : pipeline::backends()) {
    const codegen::TargetInfo& target = backend->info();
    const bool is_target = header.vendor_id == cache::scoria_vendor_id && header.device_id == target.device_id;
    if (is_target) return std::string(target.device_name);
  }
  const Vendor* vendor = std::ranges::find(vendors, header.vendor_id, &Vendor::id);
  return std::string(vendor == std::end(vendors) ? "an unknown vendor" : vendor->name);
}

std::string shortened(std::string_view hash) {
  constexpr size_t digits = 12;
  return std::string(hash.substr(0, digits));
}

void print_overview(const Overview& overview) {
  const cache::ReadResult& read = overview.read;
  if (overview.is_ours()) {
    print_line("{}: {} in {} bytes, {} from other builds; {} damaged", overview.path.native(),
               counted(overview.entries, "entry", "entries"), overview.bytes, overview.from_other_builds,
               read.damage.size());
  } else {
    print_line("{}: {}", overview.path.native(), read.reason);
  }
  if (!read.header) return;
  print_line("  written by {}: vendor {:#x}, device {:#x}, UUID {}{}", owner_of(*read.header), read.header->vendor_id,
             read.header->device_id, hexadecimal(read.header->uuid),
             read.version != 0 ? fmt::format(", format {}", read.version) : "");
}

void print_damage(const Overview& overview) {
  for (const cache::Damage& damage : overview.read.damage) {
    const std::string entry = damage.id ? fmt::format("entry {}: ", shortened(to_string(*damage.id))) : "";
    const std::string source = damage.source_name.empty() ? "" : damage.source_name + ": ";
    write_line(stderr, fmt::format("scoria: {}: byte {}: {}{}{}", damage.place.file, damage.place.offset, entry, source,
                                   damage.cause));
  }
}

}  // namespace scoria::cli
