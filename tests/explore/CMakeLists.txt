mandelscope_test(explore ms::explore)
