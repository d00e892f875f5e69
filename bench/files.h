// Whole files as arrays of plain values.
#pragma once

#include <filesystem>
#include <fstream>
#include <span>
#include <vector>

#include "support/error.h"

namespace scoria::bench {

template <typename T>
std::vector<T> read_file(const std::filesystem::path& path) {
  std::vector<T> items(std::filesystem::file_size(path) / sizeof(T));
  std::ifstream file(path, std::ios::binary);
  if (!file.read(reinterpret_cast<char*>(items.data()), std::span(items).size_bytes())) {
    fail(ErrorKind::invalid_input, "cannot read {}", path.string());
  }
  return items;
}

template <typename T>
void write_file(const std::filesystem::path& path, std::span<const T> items) {
  std::ofstream file(path, std::ios::binary);
  if (!file.write(reinterpret_cast<const char*>(items.data()), items.size_bytes()).flush()) {
    fail(ErrorKind::invalid_input, "cannot write {}", path.string());
  }
}

}  // namespace scoria::bench
