#include "io/src/internal/suggest.hpp"

#include "io/src/scene/problems.hpp"

namespace mixtide {

std::string unknown_name(std::string_view kind, std::string_view name,
                         const std::vector<std::string_view>& known) {
  return detail::scene::unknown(kind, name, known);
}

}  // namespace mixtide
