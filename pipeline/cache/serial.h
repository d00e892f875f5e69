// Values as bytes: integers are little-endian, and a string or a list follows its 32-bit length. Writer and Reader are
// called alike, so one function, an overload of `transfer(io, value)`, gives a structure's layout to both.
#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstring>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "support/error.h"
#include "support/hash.h"

namespace scoria::pipeline::cache {

static_assert(std::endian::native == std::endian::little);

template <typename T>
concept Scalar = std::is_integral_v<T> || std::is_enum_v<T>;

// Only these are read as they lie. Not all bytes are a bool or an enum: read one as an integer, and check it.
template <typename T>
concept AnyBits = (std::is_integral_v<T> && !std::is_same_v<T, bool>) || std::is_same_v<T, std::byte>;

// T is Plain, with or without const.
template <typename T, typename Plain>
concept Is = std::same_as<std::remove_const_t<T>, Plain>;

void transfer(auto& io, Is<Hash128> auto& hash) { io(hash.high, hash.low); }

class Writer {
 public:
  void operator()(const auto&... values) { (put(values), ...); }

  void append(std::span<const std::byte> raw) { bytes.insert(bytes.end(), raw.begin(), raw.end()); }

  std::vector<std::byte> bytes;

 private:
  template <typename T>
  void put(const T& value) {
    if constexpr (Scalar<T>) {
      append(std::as_bytes(std::span(&value, 1)));
    } else if constexpr (requires { typename T::value_type; }) {
      if constexpr (requires(T list) { list.clear(); }) put(static_cast<uint32_t>(value.size()));
      if constexpr (Scalar<typename T::value_type>) {
        append(std::as_bytes(std::span(value)));
      } else {
        for (const auto& item : value) put(item);
      }
    } else {
      transfer(*this, value);
    }
  }
};

// Throws Error rather than read past the end. What it has read by then stays read.
class Reader {
 public:
  explicit Reader(std::span<const std::byte> bytes) : rest_(bytes) {}

  void operator()(auto&... values) { (get(values), ...); }

 private:
  const std::byte* take(size_t size) {
    if (size > rest_.size()) fail(ErrorKind::invalid_input, "a field runs past the entry's end");
    const std::byte* start = rest_.data();
    rest_ = rest_.subspan(size);
    return start;
  }

  template <typename List>
  void get_list(List& list) {
    using Item = typename List::value_type;
    uint32_t count = 0;
    get(count);
    if constexpr (AnyBits<Item>) {
      const std::byte* items = take(count * sizeof(Item));
      list.resize(count);
      if (count != 0) std::memcpy(list.data(), items, count * sizeof(Item));
    } else {
      while (list.size() < count) get(list.emplace_back());
    }
  }

  template <typename T>
  void get(T& value) {
    if constexpr (requires { value.clear(); }) {
      get_list(value);
    } else if constexpr (AnyBits<T> || requires { requires AnyBits<typename T::value_type>; }) {
      std::memcpy(&value, take(sizeof(T)), sizeof(T));
    } else {
      transfer(*this, value);
    }
  }

  std::span<const std::byte> rest_;
};

}  // namespace scoria::pipeline::cache
