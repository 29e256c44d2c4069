// Writes what old_code.cpp plays to standard output. It leaves without end(), as many games do.
#include <array>
#include <cstdio>

#include <mixtide/cocos.hpp>

void fire(const char* file);

int main(int argc, char** argv) {
  mixtide::cocos::configure({.output = mixtide::Output::offline});
  const auto engine = mixtide::cocos::engine();
  if (argc != 2 || !engine) return 1;
  fire(argv[1]);
  std::array<float, 8192> samples{};
  (*engine)->render(samples);
  std::fwrite(samples.data(), sizeof samples, 1, stdout);
}
