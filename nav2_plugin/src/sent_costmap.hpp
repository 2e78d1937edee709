// The costmap as it was last sent, and the windows in which a newer one differs from it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <vector>

namespace grid_planner_nav2
{

struct Window
{
  size_t column, row, width, height;
};

class SentCostmap
{
public:
  // Takes a costmap of any size, and returns the one window that covers it.
  std::vector<Window> replace(const uint8_t * costs, size_t width, size_t height)
  {
    costs_.assign(costs, costs + width * height);
    width_ = width;
    height_ = height;
    return {{0, 0, width, height}};
  }

  // Takes a costmap of the same size, and returns a window for each band of rows that changed.
  std::vector<Window> update(const uint8_t * costs)
  {
    std::vector<Window> windows;
    for (size_t row = 0; row < height_; ++row) {
      const uint8_t * now = costs + row * width_;
      uint8_t * before = costs_.data() + row * width_;
      if (std::memcmp(now, before, width_) == 0) {
        continue;
      }
      size_t left = 0, right = width_;
      while (now[left] == before[left]) {++left;}
      while (now[right - 1] == before[right - 1]) {--right;}
      std::copy(now + left, now + right, before + left);

      if (windows.empty() || row > windows.back().row + windows.back().height + kGap) {
        windows.push_back({left, row, right - left, 1});
      }
      Window & band = windows.back();
      right = std::max(right, band.column + band.width);
      band.column = std::min(left, band.column);
      band.width = right - band.column;
      band.height = row + 1 - band.row;
    }
    return windows;
  }

  // The costs in these windows: one window after another, each row by row.
  std::vector<uint8_t> cut(const std::vector<Window> & windows) const
  {
    std::vector<uint8_t> costs;
    for (const Window & window : windows) {
      for (size_t row = window.row; row < window.row + window.height; ++row) {
        const uint8_t * first = costs_.data() + row * width_ + window.column;
        costs.insert(costs.end(), first, first + window.width);
      }
    }
    return costs;
  }

private:
  static constexpr size_t kGap = 16;  // Unchanged rows that a band may span, to keep bands few.

  std::vector<uint8_t> costs_;
  size_t width_ = 0, height_ = 0;
};

}  // namespace grid_planner_nav2
