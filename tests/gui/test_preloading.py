from cluster_gui.gui import app


def test_a_failure_to_preload_is_no_news_to_the_user(user, qtbot, monkeypatch):
    tries = []

    def fail():
        tries.append("preload")
        raise OSError

    monkeypatch.setattr(app, "preload", fail)
    with qtbot.captureExceptions() as raised:
        app._preload(user.window)
        user.wait()
    assert (tries, raised) == (["preload"], [])
