mandelscope_pytest(bench)
mandelscope_test(verdict ms::bench)
