mandelscope_library(base fmt::fmt Threads::Threads ${CMAKE_DL_LIBS}
                    PRIVATE PkgConfig::LIBUV PkgConfig::UCHARDET Iconv::Iconv xxhash)
