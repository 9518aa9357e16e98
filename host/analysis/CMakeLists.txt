tway_library(tway_analysis locate.cpp profile.cpp subject.cpp)
target_link_libraries(tway_analysis PUBLIC tway_engine PRIVATE fmt::fmt)
