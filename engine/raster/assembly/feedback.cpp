#include "engine/raster/assembly/feedback.h"

#include <algorithm>
#include <cstring>
#include <functional>

namespace scoria::engine {
namespace {

using fixed_function::CapturedBuffer;

constexpr uint32_t word_bytes = sizeof(uint32_t);

// Copies bytes that lie side by side both in each vertex and in the buffer.
void write_run(const Capture& capture, uint32_t vertex_offset, uint32_t size, std::byte* destination, uint32_t stride) {
  const auto* source = reinterpret_cast<const std::byte*>(capture.shaded.vertices) + vertex_offset;
  const size_t vertex_bytes = capture.draw->code->interface.vertex_rows * sizeof(fixed_function::Row);
  const uint32_t corners = capture.shaded.corners;
  std::array<uint32_t, 3> order = {};
  for (uint32_t i = 0; i < corners; ++i) order[i] = corner_in_api_order(i, corners, capture.draw->state->provokes_last);
  for (const AssembledPrimitive& primitive : capture.shaded.primitives) {
    for (uint32_t i = 0; i < corners; ++i, destination += stride) {
      std::memcpy(destination, source + primitive.vertices[order[i]] * vertex_bytes, size);
    }
  }
}

void write_buffer(const Capture& capture, const CapturedBuffer& layout, std::byte* destination) {
  const uint32_t end = std::min(layout.stride, ir::max_capture_bytes) / word_bytes;
  const auto is_captured = [&](uint32_t word) { return word < end && (layout.words[word / 32] >> word % 32 & 1) != 0; };
  uint32_t vertex_word = layout.first_word;
  for (uint32_t word = 0; word < end; ++word) {
    const uint32_t first = word;
    while (is_captured(word)) ++word;
    if (word == first) continue;
    write_run(capture, vertex_word * word_bytes, (word - first) * word_bytes, destination + first * word_bytes,
              layout.stride);
    vertex_word += word - first;
  }
}

}  // namespace

Feedback::Feedback(const FeedbackBuffers& buffers, const FeedbackCounters& counters) : buffers_(buffers) {
  for (size_t i = 0; i < counters.size(); ++i) {
    if (counters[i]) std::memcpy(&offsets_[i], counters[i], word_bytes);
  }
}

void Feedback::save(const FeedbackCounters& counters) const {
  for (size_t i = 0; i < counters.size(); ++i) {
    if (counters[i]) std::memcpy(counters[i], &offsets_[i], word_bytes);
  }
}

void Feedback::write(std::span<Capture> captures, Tallies& tallies, WorkerPool& workers) {
  for (Capture& capture : captures) place(capture, tallies);
  const auto write_some = [&](ItemRange items, Worker&) {
    for (const Capture& capture : captures.subspan(items.begin, items.size())) {
      for (size_t i = 0; i < buffers_.size(); ++i) {
        std::byte* destination = capture.destinations[i];
        if (destination) write_buffer(capture, capture.draw->code->interface.captures[i], destination);
      }
    }
  };
  workers.share({0, captures.size()}, std::ref(write_some));
}

// A primitive is written only if it fits in every buffer of its stream.
void Feedback::place(Capture& capture, Tallies& tallies) {
  std::array<uint64_t, ir::max_capture_buffers> primitive_bytes = {};
  uint64_t count = capture.shaded.primitives.size();
  tallies[in_stream(Tally::primitives_needed, capture.stream)] += count;
  for (size_t i = 0; i < buffers_.size(); ++i) {
    const CapturedBuffer& layout = capture.draw->code->interface.captures[i];
    if (layout.stride == 0 || layout.stream != capture.stream || !buffers_[i].data()) continue;
    primitive_bytes[i] = uint64_t{layout.stride} * capture.shaded.corners;
    const uint64_t room = buffers_[i].size() - std::min<size_t>(offsets_[i], buffers_[i].size());
    count = std::min(count, room / primitive_bytes[i]);
  }
  tallies[in_stream(Tally::primitives_written, capture.stream)] += count;
  capture.shaded.primitives = capture.shaded.primitives.first(count);
  for (size_t i = 0; i < buffers_.size(); ++i) {
    if (count * primitive_bytes[i] == 0) continue;
    capture.destinations[i] = &buffers_[i][offsets_[i]];
    offsets_[i] += count * primitive_bytes[i];
  }
}

}  // namespace scoria::engine
