find_package(BoostHeaders REQUIRED)
find_package(Iconv REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(simdutf REQUIRED)

tway_library(tway_formats
  acts_text.cpp
  acts_xml.cpp
  array_formats.cpp
  array_json.cpp
  array_layout.cpp
  array_numbers.cpp
  array_reader.cpp
  array_writers.cpp
  casa.cpp
  clause_writers.cpp
  csv.cpp
  ctwedge.cpp
  dimacs.cpp
  json_model_reader.cpp
  json_model_writer.cpp
  json_text.cpp
  letter_case.cpp
  levels.cpp
  markdown.cpp
  model_draft.cpp
  model_formats.cpp
  model_writer.cpp
  notation_grammar.cpp
  pict_grammar.cpp
  pict_reader.cpp
  pict_seeds.cpp
  pict_statements.cpp
  pict_writer.cpp
  resolver.cpp
  scanner.cpp
  spelling.cpp
  syntax_builder.cpp
  text.cpp
  vocabulary.cpp)
target_link_libraries(tway_formats PUBLIC tway_model PRIVATE fmt::fmt nlohmann_json::nlohmann_json simdutf::simdutf
  utf8proc::utf8proc)
target_link_libraries(tway_formats PRIVATE
  tway_constraints Boost::headers Iconv::Iconv nlohmann_json::nlohmann_json pugixml::pugixml)

# These run once for each file and take long to optimise.
set_source_files_properties(json_model_reader.cpp json_model_writer.cpp json_text.cpp
  notation_grammar.cpp PROPERTIES COMPILE_OPTIONS "$<$<CONFIG:Release>:-O1>")
