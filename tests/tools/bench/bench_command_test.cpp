// `mixtide bench` gives figures that agree with one another. How large they are is the machine's business.
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <numeric>

#include "tests/support/process.hpp"
#include "tools/cli/bench_timing.hpp"

namespace mixtide::test {
namespace {

TEST(BenchCommand, GivesConsistentJson) {
  const Finished finished = run({MIXTIDE_COMMAND, "bench", "--voices", "8", "--speakers", "5.1", "--json"});
  ASSERT_EQ(finished.status, 0) << finished.err;
  EXPECT_EQ(finished.err, "");
  const auto report = nlohmann::json::parse(finished.out);
  EXPECT_EQ(report.at("voices"), 8);
  EXPECT_EQ(report.at("speakers"), "5.1");
  EXPECT_EQ(report.at("rate"), 48000);
  EXPECT_NE(report.at("simd").get<std::string>(), "");

  std::vector<std::string> names;
  for (const auto& resampler : report.at("resamplers")) {
    names.push_back(resampler.at("name"));
    const double ns = resampler.at("nsPerVoiceFrame");
    ASSERT_GT(ns, 0);
    EXPECT_NEAR(resampler.at("voicesInRealTime").get<double>(), std::min(1e9 / 48000 / ns, 65536.0), 1);
  }
  EXPECT_EQ(names, (std::vector<std::string>{"linear", "cubic", "sinc"}));

  std::vector<int> sizes;
  for (const auto& callback : report.at("callbacks")) {
    const auto figure = [&](const char* key) { return callback.at(key).get<double>(); };
    sizes.push_back(callback.at("frames"));
    EXPECT_NEAR(figure("deadlineUs"), figure("frames") / 0.048, 0.001);
    EXPECT_GT(figure("p50Us"), 0);
    EXPECT_LE(figure("p50Us"), figure("p99Us"));
    EXPECT_LE(figure("p99Us"), figure("p999Us"));
    EXPECT_LE(figure("p999Us"), figure("worstUs"));
    EXPECT_GE(figure("count"), std::max(1.0, figure("late")));
    EXPECT_EQ(figure("late") > 0, figure("worstUs") > figure("deadlineUs"));
  }
  EXPECT_EQ(sizes, (std::vector{64, 128, 256}));
}

TEST(BenchCommand, RefusesAnImpossibleVoiceCount) {
  for (const char* voices : {"0", "-1", "65537", "many"}) {
    const Finished finished = run({MIXTIDE_COMMAND, "bench", "--voices", voices});
    EXPECT_EQ(finished.status, 2) << voices;
    EXPECT_NE(finished.err.find("--voices"), std::string::npos) << finished.err;
    EXPECT_EQ(finished.out, "");
  }
}

TEST(Percentiles, GoByNearestRank) {
  std::vector<double> values(2000);
  std::iota(values.rbegin(), values.rend(), 1);
  const bench::Percentiles many = bench::percentiles(values);
  EXPECT_EQ(many.p50, 1000);
  EXPECT_EQ(many.p99, 1980);
  EXPECT_EQ(many.p999, 1998);
  EXPECT_EQ(many.worst, 2000);
  const bench::Percentiles few = bench::percentiles({5, 9, 7});
  EXPECT_EQ(few.p50, 7);
  EXPECT_EQ(few.p99, 9);
}

}  // namespace
}  // namespace mixtide::test
