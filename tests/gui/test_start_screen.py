"""The first screen, and going on with an earlier game from it."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QWidget

from cakeref.gui.dialogs.players import PlayersDialog
from cakeref.gui.dialogs.stream import StreamDialog
from cakeref.gui.window import SMALLEST
from cakeref.i18n import ENGLISH
from cakeref.presenters.library import played_games
from cakeref.rules import Colour
from cakeref.sources import ConnectionState, redact
from cakeref.sources.passwords import without_login
from tests.cli.past_games import played
from tests.gui.stand_ins import PICTURE, WEBCAM
from tests.session.table import BLUE, RED, START, Webcam, positions
from tests.sources.servers import CameraServer

pytestmark = pytest.mark.usefixtures("watcher")


def focused(app):
    app.window.activateWindow()
    app.wait(app.window.isActiveWindow)
    return QApplication.focusWidget()


def tab_stops(app):
    stops = [focused(app)]
    while len(stops) == 1 or stops[-1] is not stops[0]:
        app.qtbot.keyClick(stops[-1], Qt.Key.Key_Tab)
        stops.append(QApplication.focusWidget())
    return stops[:-1]


def test_a_newcomer_with_no_camera_is_told_what_this_is_and_led_to_the_demo(launch):
    app = launch()
    screen = app.window.start_controller.screen
    assert app.screen is screen and "watches your game" in app.text()
    assert focused(app) is screen.demo and not screen.start.isEnabled()
    app.click("Look at the sample")
    assert app.screen is app.play


def test_the_keyboard_reaches_every_named_control_in_the_order_shown(launch, webcam):
    app = launch()
    screen = app.screen
    assert focused(app) is screen.start
    screen.ordering.setCurrentIndex(1)
    screen.players.earlier[BLUE].setFocus()
    app.qtbot.keyClick(screen.players.earlier[BLUE], Qt.Key.Key_Space)
    assert focused(app) is screen.players.playing[BLUE]
    screen.demo.setFocus()
    stops = tab_stops(app)
    assert all(stop.accessibleName() for stop in stops)
    fields = [screen.fields[colour] for colour in (BLUE, RED, Colour.YELLOW, Colour.PURPLE)]
    expected = [screen.demo, screen.cameras, screen.ordering, *fields, screen.start, screen.by_hand]
    assert [stop for stop in stops if stop in expected] == expected


@pytest.mark.parametrize("language", ["en", "cs"])
def test_it_fits_the_smallest_window(launch, webcam, language):
    played(1, {RED: "W" * 200}, positions()[:5])
    app = launch()
    app.window.context.change_settings(language=language)
    app.screen.ordering.setCurrentIndex(1)
    app.window.resize(*SMALLEST)
    app.settle()
    needed, screen = app.screen.minimumSizeHint(), app.screen
    assert needed.width() <= screen.width() <= SMALLEST[0] and needed.height() <= screen.height()
    assert all(one.width() <= screen.width() for one in screen.findChildren(QWidget) if one.isVisible())


def test_the_chosen_order_reaches_the_referee_and_lists_no_empty_game(launch, webcam, watcher):
    app = launch()
    screen = app.screen
    assert screen.order == ()
    screen.ordering.setCurrentIndex(1)
    screen.players.playing[RED].setChecked(False)
    app.click("Start refereeing")
    assert app.screen is screen and "at least two" in app.text()
    screen.players.playing[RED].setChecked(True)
    app.click(screen.players.earlier[BLUE])
    app.click("Start refereeing")
    watcher.lay(START.lab)
    app.wait(lambda: app.verdict.game)
    assert app.verdict.players == (BLUE, RED)
    app.window.close()
    assert not list(played_games())


def test_the_chosen_order_outlasts_a_new_theme_and_serves_a_game_by_hand(launch):
    app = launch()
    app.screen.show_players({BLUE: "Bob"}, (Colour.PURPLE, BLUE))
    app.menu("Dark")
    app.click("Keep score with no camera")
    dialog = app.dialog(PlayersDialog)
    assert (dialog.players, dialog.names) == ((Colour.PURPLE, BLUE), {BLUE: "Bob"})


@pytest.fixture
def phone(launch):
    server = CameraServer("http", PICTURE)
    yield server
    server.stop()


def interrupted_on(url):
    source = Webcam(without_login(url))
    source.name = redact(url)
    return played(1, games=positions()[:5], source=source)


def wait_until_live(app, path, url):
    app.wait(lambda: app.controller.snapshot.path == path)
    app.wait(lambda: app.controller.source_status.connection is ConnectionState.LIVE)
    assert app.screen is app.play and app.controller.source.identity == without_login(url) and app.verdict.turns


def test_continue_reconnects_to_the_games_stream_though_a_webcam_is_there(launch, webcam, phone):
    path = interrupted_on(phone.url())
    app = launch()
    assert focused(app).text() == "Continue"
    app.click("Continue")
    wait_until_live(app, path, phone.url())


def test_continue_asks_for_the_password_and_again_if_it_is_wrong(launch, phone, user_folders):
    phone.login = "ada:s3cr@t"
    path = interrupted_on(phone.url(phone.login))
    app = launch()
    app.click("Continue")
    dialog = app.dialog(StreamDialog)
    assert (dialog.address.text(), dialog.user.text(), dialog.focusWidget()) == (phone.url(), "ada", dialog.password)
    dialog.password.setText("wrong")
    app.click("Connect")
    app.wait(lambda: "password was refused" in app.text(app.window.context.banner))
    app.click("Change the address or password…")
    app.dialog(StreamDialog).password.setText("s3cr@t")
    app.click("Connect")
    wait_until_live(app, path, phone.url())
    assert "refused" not in app.text()
    app.window.close()
    assert not any(b"s3cr" in file.read_bytes() for file in user_folders.rglob("*") if file.is_file())


def test_a_password_that_belongs_in_the_query_is_put_there(qtbot):
    dialog = StreamDialog(ENGLISH, None, "http://127.0.0.1/video?pwd=***&size=2")
    qtbot.addWidget(dialog)
    dialog.password.setText("a&b")
    dialog.collect()
    assert dialog.url == "http://127.0.0.1/video?pwd=a%26b&size=2"


def test_a_stream_that_is_gone_can_be_replaced_by_the_webcam(launch, webcam, phone):
    path = interrupted_on(phone.url())
    phone.stop()
    app = launch()
    app.click("Continue")
    app.wait(lambda: "keeps trying" in app.text(app.window.context.banner))
    app.click("Use Table cam instead")
    wait_until_live(app, path, WEBCAM.id)


def test_another_camera_is_used_only_after_asking(launch, webcam):
    path = played(1, games=positions()[:5])
    app = launch()
    app.click("Continue")
    assert "Test webcam, which is not connected" in app.dialog().text()
    app.click("Cancel")
    assert not app.controller.judging
    app.click("Continue")
    app.click("Use Table cam instead")
    wait_until_live(app, path, WEBCAM.id)
