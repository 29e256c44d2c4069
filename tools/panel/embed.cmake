# Writes OUTPUT, a C++ source that holds the bytes of FILES. See src/assets.hpp.
set(entries "")
foreach(file IN LISTS FILES)
  cmake_path(GET file FILENAME name)
  file(READ ${file} hex HEX)
  file(SIZE ${file} size)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
  string(APPEND entries "      {\"${name}\", {\"${bytes}\", ${size}}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"tools/panel/src/assets.hpp\"

std::span<const mixtide::detail::panel::Asset> mixtide::detail::panel::assets() {
  static constexpr Asset all[] = {
${entries}  };
  return all;
}
")
