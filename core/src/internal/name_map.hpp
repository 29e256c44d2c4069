#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

namespace mixtide::detail {

struct NameHash {
  using is_transparent = void;
  std::size_t operator()(std::string_view name) const noexcept { return std::hash<std::string_view>{}(name); }
};

/// A map that can be searched with a string_view, so that a look-up allocates nothing.
template <class Value>
using NameMap = std::unordered_map<std::string, Value, NameHash, std::equal_to<>>;

/// Frees the buckets of a map that has lost most of its entries.
template <class Map>
void shrink_if_sparse(Map& map) {
  if (map.bucket_count() > 4096 && map.bucket_count() > 8 * map.size()) map.rehash(0);
}

}  // namespace mixtide::detail
