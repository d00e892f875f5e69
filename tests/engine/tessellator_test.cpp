#include "engine/raster/assembly/tessellator.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <set>
#include <utility>

namespace scoria::engine {
namespace {

using ir::Domain;
using ir::Spacing;
using Place = std::pair<double, double>;

TessellatedPatch patch_of(const TessellationMode& mode, const TessellationLevels& levels) {
  TessellatedPatch patch;
  tessellate({mode, levels}, patch);
  return patch;
}

std::set<Place> places_of(const TessellatedPatch& patch) {
  std::set<Place> places;
  for (size_t i = 0; i < patch.u.size(); ++i) places.emplace(patch.u[i], patch.v[i]);
  return places;
}

// Positive if it is counter-clockwise. It is exact.
double double_area(const TessellatedPatch& patch, const std::array<uint16_t, 3>& triangle) {
  const auto [a, b, c] = triangle;
  const auto from_a = [&](uint16_t point) {
    return Place{double{patch.u[point]} - patch.u[a], double{patch.v[point]} - patch.v[a]};
  };
  return from_a(b).first * from_a(c).second - from_a(c).first * from_a(b).second;
}

// The places along the edge that this outer level divides.
std::set<double> along_edge(const TessellatedPatch& patch, Domain domain, size_t edge) {
  std::set<double> places;
  for (const auto& [u, v] : places_of(patch)) {
    const std::array distances = {u, v, domain == Domain::quads ? 1 - u : 1 - u - v, 1 - v};
    if (distances[edge] == 0) places.insert(edge % 2 == 0 ? v : u);
  }
  return places;
}

bool has_ring_on_corners(const TessellationMode& mode, const TessellationLevels& levels) {
  return PatchShape(mode, levels).inner[0] == Division{1, 3};
}

template <typename Check>
void for_random_patches(const Check& check) {
  std::minstd_rand random;
  const auto level = [&] {
    const std::array<float, 4> kinds = {1, 1.0F + random() % 5, std::nextafter(1.0F + random() % 7, 99.0F),
                                        0.5F + random() % 1000 / (random() % 4 == 0 ? 14.0F : 150.0F)};
    return kinds[random() % kinds.size()];
  };
  for (const Domain domain : {Domain::triangles, Domain::quads}) {
    for (const Spacing spacing : {Spacing::equal, Spacing::fractional_even, Spacing::fractional_odd}) {
      check(TessellationMode{domain, spacing}, TessellationLevels{{1, 1, 1, 1}, {1, 1}});
      check(TessellationMode{domain, spacing}, TessellationLevels{{99, 99, 99, 99}, {99, 99}});
      for (int i = 0; i < 60; ++i) {
        check(TessellationMode{domain, spacing},
              TessellationLevels{{level(), level(), level(), level()}, {level(), level()}});
      }
    }
  }
}

TEST_CASE("triangles cover the domain once, all turned one way, and are as many as foretold") {
  for_random_patches([](TessellationMode mode, const TessellationLevels& levels) {
    for (const bool is_clockwise : {false, true}) {
      mode.is_clockwise = is_clockwise;
      const TessellatedPatch patch = patch_of(mode, levels);
      CHECK(patch.primitives.size() == PatchShape(mode, levels).primitive_count());
      double whole = 0;
      double least = 1;
      std::set<std::pair<uint16_t, uint16_t>> edges;
      for (const auto& triangle : patch.primitives) {
        const double area = double_area(patch, triangle) * (is_clockwise ? -1 : 1);
        whole += area;
        least = std::min(least, area);
        for (size_t i = 0; i < 3; ++i) edges.emplace(triangle[i], triangle[(i + 1) % 3]);
      }
      CHECK((least > 0 || (least == 0 && has_ring_on_corners(mode, levels))));
      CHECK(whole == (mode.domain == Domain::quads ? 2 : 1));
      CHECK(edges.size() == 3 * patch.primitives.size());
    }
  });
}

TEST_CASE("point mode gives each distinct point once") {
  for_random_patches([](TessellationMode mode, const TessellationLevels& levels) {
    const std::set<Place> corners = places_of(patch_of(mode, levels));
    mode.makes_points = true;
    const TessellatedPatch patch = patch_of(mode, levels);
    CHECK(places_of(patch) == corners);
    const size_t repeated = !has_ring_on_corners(mode, levels) ? 0 : mode.domain == Domain::quads ? 4 : 3;
    CHECK(patch.primitives.size() == corners.size() + repeated);
    CHECK(PatchShape(mode, levels).primitive_count() == patch.primitives.size());
  });
}

TEST_CASE("an outer edge is exactly symmetric, and depends only on its own level") {
  for_random_patches([](const TessellationMode& mode, const TessellationLevels& levels) {
    const TessellatedPatch patch = patch_of(mode, levels);
    for (size_t edge = 0; edge < (mode.domain == Domain::quads ? 4U : 3U); ++edge) {
      std::set<double> mirrored;
      for (const float u : patch_of({Domain::isolines, mode.spacing}, {{1, levels.outer[edge]}}).u) {
        mirrored.insert(1.0F - u);
      }
      CHECK(along_edge(patch, mode.domain, edge) == mirrored);
    }
  });
}

TEST_CASE("interior triangles do not depend on the outer levels") {
  for_random_patches([](const TessellationMode& mode, const TessellationLevels& levels) {
    const auto interior = [&](const TessellatedPatch& patch) {
      std::set<std::set<Place>> triangles;
      for (const auto& [a, b, c] : patch.primitives) {
        const std::set<Place> corners = {{patch.u[a], patch.v[a]}, {patch.u[b], patch.v[b]}, {patch.u[c], patch.v[c]}};
        const auto is_inside = [&](const Place& place) {
          const auto [u, v] = place;
          return u > 0 && v > 0 && (mode.domain == Domain::quads ? std::max(u, v) : u + v) < 1;
        };
        if (std::ranges::all_of(corners, is_inside)) triangles.insert(corners);
      }
      return triangles;
    };
    CHECK(interior(patch_of(mode, levels)) == interior(patch_of(mode, {{7, 2, 1, 4}, levels.inner})));
  });
}

TEST_CASE("fractional spacing has two short segments, which grow from the middle") {
  const auto tenths = [](Spacing spacing, float level) {
    std::vector<long> places;
    for (const float u : patch_of({Domain::isolines, spacing}, {{1, level}}).u) places.push_back(std::lrint(u * 10));
    return places;
  };
  CHECK(tenths(Spacing::equal, 4.25F) == std::vector<long>{0, 2, 4, 6, 8, 10});
  CHECK(tenths(Spacing::fractional_even, 2.5F) == std::vector<long>{0, 4, 5, 6, 10});
  CHECK(tenths(Spacing::fractional_odd, 2.5F) == std::vector<long>{0, 3, 7, 10});
}

TEST_CASE("isolines are equally spaced, and none lies at v = 1") {
  const TessellatedPatch patch = patch_of({Domain::isolines, Spacing::fractional_odd}, {{1.5F, 1}});
  CHECK(patch.v == std::vector<float>{0, 0, 0.5F, 0.5F});
  CHECK(patch.primitives == std::vector<std::array<uint16_t, 3>>{{0, 1, 0}, {2, 3, 2}});
}

TEST_CASE("only an outer level that counts discards a patch") {
  const auto count = [](Domain domain, const TessellationLevels& levels) {
    return PatchShape({domain}, levels).primitive_count();
  };
  CHECK(count(Domain::triangles, {{1, 1, 1, 0}, {NAN, NAN}}) == 1);
  CHECK(count(Domain::triangles, {{1, 1, -1, 1}, {1, 1}}) == 0);
  CHECK(count(Domain::quads, {{1, 1, 1, NAN}, {1, 1}}) == 0);
  CHECK(count(Domain::quads, {{1, 1, 1, 1}, {-5, 0}}) == 2);
  CHECK(count(Domain::isolines, {{INFINITY, 1, 0, 0}, {}}) == max_tessellation_level);
}

}  // namespace
}  // namespace scoria::engine
