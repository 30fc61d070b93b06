mandelscope_test(device ms::device)
