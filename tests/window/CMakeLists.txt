mandelscope_pytest(window)
