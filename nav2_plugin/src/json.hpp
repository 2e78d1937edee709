// Writing JSON, as Python's json module reads it.
#pragma once

#include <charconv>
#include <cmath>
#include <iomanip>
#include <map>
#include <sstream>
#include <string>
#include <vector>

namespace grid_planner_nav2::json
{

using Fields = std::map<std::string, std::string>;  // The values are JSON already.

inline std::string text(const std::string & value)
{
  std::ostringstream out;
  out << std::quoted(value);
  return out.str();
}

inline std::string number(double value)
{
  char digits[32];
  return std::isfinite(value) ?
         std::string(digits, std::to_chars(digits, digits + sizeof(digits), value).ptr) : "NaN";
}

inline std::string join(const std::vector<std::string> & items)
{
  std::string joined;
  for (const auto & item : items) {
    joined += (joined.empty() ? "" : ",") + item;
  }
  return joined;
}

inline std::string list(const std::vector<std::string> & items) {return "[" + join(items) + "]";}

template<typename ... Numbers>
std::string numbers(Numbers... values) {return list({number(values)...});}

inline std::string object(const Fields & fields)
{
  std::vector<std::string> items;
  for (const auto & [name, value] : fields) {
    items.push_back(text(name) + ":" + value);
  }
  return "{" + join(items) + "}";
}

}  // namespace grid_planner_nav2::json
