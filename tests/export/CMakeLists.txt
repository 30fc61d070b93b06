mandelscope_test(export ms::export)
