mandelscope_test(ui ms_ui_model ms::render)
