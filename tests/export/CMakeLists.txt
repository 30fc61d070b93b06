mandelscope_test(export ms::export PkgConfig::HIGHWAY)
