mandelscope_test(fractal ms::fractal ms::colour PkgConfig::HIGHWAY)
