#pragma once

#include <chrono>
#include <ctime>
#include <stdexcept>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace gridwend::bench {

template <typename T>
T Require(absl::StatusOr<T> result) {
  if (!result.ok()) throw std::runtime_error{std::string{result.status().message()}};
  return *std::move(result);
}

// The wall-clock microseconds that `work` takes.
template <typename Work>
double Time(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
      .count();
}

// The same in the CPU time of this process.
template <typename Work>
double CpuTime(const Work& work) {
  const std::clock_t began = std::clock();
  work();
  return 1e6 * static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC;
}

// Each is not a number if there are no values.
double Mean(const std::vector<double>& values);
double GeometricMean(const std::vector<double>& values);
double Percentile(std::vector<double> values, double percent);
inline double Median(std::vector<double> values) { return Percentile(std::move(values), 50); }

// Keeps this thread, and the programs that it starts, on one core.
void PinToOneCore();

// With a fixed number of decimals; a dash if it is not a number.
std::string Fixed(double value, int decimals);

// Prints a Markdown table whose first row is its heading.
void PrintTable(const std::string& title, const std::vector<std::vector<std::string>>& rows);

}  // namespace gridwend::bench
