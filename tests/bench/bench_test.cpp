#include <doctest/doctest.h>

#include <bit>
#include <cmath>
#include <nlohmann/json.hpp>

#include "bench/compare.h"
#include "bench/report.h"
#include "bench/scenes/render.h"
#include "bench/statistics.h"

namespace scoria::bench {
namespace {

using Words = std::vector<uint32_t>;

Words floats(std::initializer_list<float> values) {
  Words words;
  for (const float value : values) words.push_back(std::bit_cast<uint32_t>(value));
  return words;
}

Summary driver(const char* name, Figures figures) { return {name, "a device", figures}; }

Report two_workloads() {
  return {.comparisons = {
              {"first", {driver("Scoria", {1, 10, 50}), driver("a", {40, 20, 50}), driver("b", {8, 90, 25})}},
              {"second", {driver("Scoria", {1, 10, 50}), driver("a", {2, 95, 100}), driver("b", {9, 80, 200})}}}};
}

TEST_CASE("integers must agree exactly, and a mismatch names the first word") {
  CHECK_FALSE(find_mismatch(Words{1, 2, 3}, Words{1, 2, 3}, {}));
  CHECK(find_mismatch(Words{1, 2, 3}, Words{1, 7, 4}, {}) ==
        "2 of 3 words differ, where 0 may; the first is word 1, 2 against 7");
  CHECK(find_mismatch(Words{1, 2}, Words{1, 2, 3}, {}) == "2 words against 3");
}

TEST_CASE("the float tolerance is absolute below 1 and relative above") {
  const Tolerance tolerance{.float_error = 0.01F};
  CHECK_FALSE(find_mismatch(floats({0, 1000, -0.0F}), floats({0.009F, 1009, 0}), tolerance));
  CHECK(find_mismatch(floats({0}), floats({0.011F}), tolerance));
  CHECK(find_mismatch(floats({1000}), floats({1011}), tolerance));
}

TEST_CASE("outliers are allowed up to their fraction") {
  const Tolerance quarter{.outliers = 0.25};
  CHECK_FALSE(find_mismatch(Words{1, 2, 3, 4}, Words{1, 2, 3, 9}, quarter));
  CHECK(find_mismatch(Words{1, 2, 3, 4}, Words{1, 2, 9, 9}, quarter));
}

TEST_CASE("a NaN or an infinity never agrees, even as an outlier") {
  const Tolerance lax{.float_error = 0.5F, .outliers = 1};
  CHECK(find_mismatch(floats({NAN}), floats({NAN}), lax));
  CHECK(find_mismatch(floats({1}), floats({INFINITY}), lax));
}

TEST_CASE("pixels agree when every channel is within 2, in either direction and with no wrapping") {
  const Words grey(4, 0x80808080);
  CHECK(picture_agreement(grey, Words{0x80808080, 0x82828282, 0x7e7e7e7e, 0x7e827e82}) == 1);
  CHECK(picture_agreement(grey, Words{0x80808083, 0x80807d80, 0x80838080, 0x7d808080}) == 0);
  CHECK(picture_agreement(Words{0x00, 0x100}, Words{0xff, 0x200}) == 0.5);
  CHECK(picture_agreement(grey, Words(3, 0x80808080)) == 0);
}

TEST_CASE("a picture needs 99% agreement, or as much as the other peer has") {
  CHECK(agrees_enough(0.99, std::nullopt));
  CHECK(agrees_enough(0.99, 1));
  CHECK_FALSE(agrees_enough(0.98, std::nullopt));
  CHECK(agrees_enough(0.9, 0.9));
  CHECK_FALSE(agrees_enough(0.89, 0.9));
}

TEST_CASE("the median and the spread ignore an outlier") {
  CHECK(median({11, 500, 10, 9, 8}) == 10);
  CHECK(median({4, 1, 2, 3}) == 2.5);
  CHECK(relative_spread({11, 500, 10, 9, 8}) == doctest::Approx(0.1));
  CHECK(relative_spread({7}) == 0);
}

TEST_CASE("a summary takes each metric's median on its own") {
  const std::array samples{Sample{{1, 30, 5}, {"cpu"}}, Sample{{2, 10, 6}, {"cpu"}}, Sample{{9, 20, 4}, {"cpu"}}};
  const Summary summary = summarize("Scoria", samples);
  CHECK(summary.device == "cpu");
  CHECK(summary.median.compile_ms == 2);
  CHECK(summary.median.run_ms == 20);
  CHECK(summary.median.peak_memory_mib == 5);
  CHECK(summary.spread.run_ms == 0.5);
}

TEST_CASE("a ratio is against the better peer on that workload and metric") {
  const Report report = two_workloads();
  CHECK(report.comparisons[0].ratio(compile_time) == 8);
  CHECK(report.comparisons[0].ratio(run_time) == 2);
  CHECK(report.comparisons[0].ratio(peak_memory) == 0.5);
  CHECK(report.comparisons[1].ratio(run_time) == 8);
  CHECK(mean_ratio(report.comparisons, run_time) == doctest::Approx(4));
  CHECK(mean_ratio(report.comparisons, peak_memory) == doctest::Approx(1));
}

TEST_CASE("both forms of the report hold its ratios and mismatches") {
  Report report = two_workloads();
  report.scalings = {{"threads", run_time, driver("one", {1, 19, 1}), driver("two", {1, 10, 1})}};
  report.mismatches = {"a \"quoted\" cause"};

  const auto json = nlohmann::json::parse(to_json(report));
  CHECK(json.at("workloads").at("first").at("ratio").at("compile_ms").get<double>() == 8);
  CHECK(json.at("workloads").at("second").at("drivers").at(2).at("median").at("run_ms").get<double>() == 80);
  CHECK(json.at("mean_ratio").at("run_ms").get<double>() == doctest::Approx(4));
  CHECK(json.at("scaling").at("threads").at("ratio").get<double>() == doctest::Approx(1.9));
  CHECK(json.at("mismatches").at(0).get<std::string>() == report.mismatches[0]);

  const std::string text = to_text(report);
  for (const char* part : {"8.00x", "4.00x", "1.90x", "MISMATCH a \"quoted\" cause"}) {
    CHECK_MESSAGE(text.find(part) != std::string::npos, part);
  }
}

TEST_CASE("scenes have their own means, and leave the kernels' alone") {
  Report report = two_workloads();
  report.scenes = {{"hall", {driver("Scoria", {1, 10, 50}), driver("a", {1, 30, 50})}, {0.995, 1}}};
  const auto json = nlohmann::json::parse(to_json(report));
  CHECK(json.at("mean_ratio").at("run_ms").get<double>() == doctest::Approx(4));
  CHECK(json.at("scene_mean_ratio").at("run_ms").get<double>() == doctest::Approx(3));
  CHECK(json.at("scenes").at("hall").at("agreement").at("Scoria").get<double>() == 0.995);
  CHECK_FALSE(json.at("workloads").contains("hall"));
  CHECK(to_text(report).find("99.50%") != std::string::npos);
}

TEST_CASE("every scene's shaders are valid SPIR-V") {
  for (const Scene& scene : scenes()) {
    for (const auto& shader : compile_shaders(scene)) {
      CAPTURE(shader.first);
      CHECK_NOTHROW(shader_source::validate(shader.second));
    }
  }
}

TEST_CASE("the larger scene of each growth pair has ten times as much") {
  const auto ratio = [](const std::string& name, auto amount) {
    return static_cast<double>(amount(*find_scene(name + "_10x"))) / amount(*find_scene(name + "_1x"));
  };
  CHECK(ratio("draws", [](const Scene& scene) { return scene.build().draws.size(); }) == 10);
  CHECK(ratio("triangles", [](const Scene& scene) { return scene.build().mesh.indices.size(); }) == 10);
  CHECK(ratio("pipelines", [](const Scene& scene) { return scene.materials.size(); }) == 10);
}

TEST_CASE("every workload is valid SPIR-V, and the long generated one is about ten times the short") {
  for (const auto group : {kernels(), generated_workloads()}) {
    for (const Workload& workload : group) {
      CAPTURE(workload.name);
      CHECK_NOTHROW(shader_source::validate(compile_shaders(workload).workload));
    }
  }
  const auto words = [](const char* name) {
    return static_cast<double>(compile_shaders(find_workload(name)).workload.size());
  };
  CHECK(words("generated_long") / words("generated_short") == doctest::Approx(10).epsilon(0.1));
}

}  // namespace
}  // namespace scoria::bench
