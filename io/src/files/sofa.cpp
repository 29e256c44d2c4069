#include "io/src/files/sofa.hpp"

#include "io/src/build_options.hpp"
#include "io/src/internal/paths.hpp"

namespace mixtide::detail {

Result<std::shared_ptr<const dsp::Hrtf>> read_sofa(const std::filesystem::path& file,
                                                   const FileReader& /*reader*/) {
  return BuildOption{false, "MIXTIDE_WITH_SOFA"}.left_out(text_of(file) + ": a SOFA file");
}

}  // namespace mixtide::detail
