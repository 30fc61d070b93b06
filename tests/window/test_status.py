"""Scripts read the status file, so a key that has been documented must stay."""

STATUS_KEYS = """
    autopilot block clicks colouring cycling device device_ms device_name dialog difference
    display_max_ms display_median_ms display_p99_ms done draw_p99_ms exports fallbacks
    first_picture_ms frame_ms frames handover_ms helpers idle kernel_ms keys limit measuring
    method moving moving_frames notices panes phase picture_age_max_ms picture_age_ms pictures
    pointer precision probing progress recolour_ms rect reference_ms renderers reused route
    scenery searching settled size typing view widgets
""".split()
PANE_KEYS = """
    block device device_name fallbacks frame_ms handover_ms helpers kernel_ms limit method phase
    pictures precision progress recolour_ms rect reference_ms reused route size
""".split()


def test_the_status_has_every_released_key(open_window):
    status = open_window("--side-by-side", "cpu+f32,cpu+f64", "--difference").done()
    assert set(STATUS_KEYS) - set(status) == set()
    assert set(PANE_KEYS) - set(status["panes"][0]) == set()
