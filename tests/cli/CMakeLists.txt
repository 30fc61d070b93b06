mandelscope_pytest(cli)
