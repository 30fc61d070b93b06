mandelscope_pytest(bench)
