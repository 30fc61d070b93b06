"""The window on a dense screen, which X11 announces through the Xft.dpi resource."""

import pytest
from measures import point
from pytest import approx
from Xlib import Xatom
from Xlib.display import Display


@pytest.fixture
def set_dpi(desktop):
    server = Display(desktop)
    root = server.screen().root

    def announce(dpi):
        root.change_property(Xatom.RESOURCE_MANAGER, Xatom.STRING, 8, f"Xft.dpi: {dpi}\n".encode())
        server.sync()

    yield announce
    root.delete_property(Xatom.RESOURCE_MANAGER)
    server.sync()
    server.close()


def test_the_window_and_panel_follow_the_monitor_and_keep_their_size(open_window, set_dpi):
    window = open_window(size="640x360")
    button_height = window.status()["widgets"]["Re"][3]
    assert window.quit() == 0

    set_dpi(192)
    for _ in range(2):
        window = open_window(size=None)
        start = window.status()
        assert window.pixels().shape[:2] == (720, 1280)
        assert start["widgets"]["Re"][3] == 2 * button_height
        window.drag((900, 200), (800, 300))
        panned = window.done(lambda s: s["view"] != start["view"])
        assert point(panned, (800, 300)) == approx(point(start, (900, 200)))
        assert window.quit() == 0


def test_a_scaled_window_fits_the_screen_but_a_given_size_is_exact(open_window, set_dpi):
    set_dpi(192)
    window = open_window("--hide-panel", size=None)
    assert window.status()["size"] == [1728, 1080]
    assert window.quit() == 0
    assert open_window(size="333x222").pixels().shape[:2] == (222, 333)
