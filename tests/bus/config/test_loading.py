import pytest

from docs.settings_tables import MANUAL, render
from gamehall.options.settings import installed_games
from gamehall_bus.config.loading import load_settings, setting_fields
from gamehall_bus.config.settings import Settings
from gamehall_bus.errors import StartupError
from gamehall_games.catalog import load_game


@pytest.fixture
def load(tmp_path, monkeypatch):
    def load(*assignments, file=None, **variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        path = tmp_path / "hall.toml"
        path.write_bytes(file.encode() if isinstance(file, str) else file or b"")
        return load_settings(installed_games(), path, assignments)

    return load


def test_nothing_given_means_the_defaults(load):
    assert load() == Settings()


def test_an_assignment_beats_a_variable_which_beats_the_file(load):
    file = "[bus]\nbeat_s = 0.1\nsilence_s = 1\ndrain_s = 1"
    bus = load("bus.drain_s=3", file=file, GAMEHALL_BUS__SILENCE_S="2", GAMEHALL_BUS__DRAIN_S="2").bus
    assert (bus.beat_s, bus.silence_s, bus.drain_s) == (0.1, 2, 3)


@pytest.mark.parametrize(("text", "toml"), [("30", "30"), ("5-9", '"5-9"')])
def test_a_games_options_mean_the_same_from_every_source(load, text, toml):
    expected = load_game("corral").options_type(size=text)
    loaded = [load(f"corral.size={text}"), load(file=f"[corral]\nsize = {toml}"), load(GAMEHALL_CORRAL__SIZE=text)]
    assert [type(expected)(**settings.games["corral"]) for settings in loaded] == [expected] * 3


def test_an_option_that_a_game_does_not_offer_is_accepted_but_not_listed(load):
    assert load("battle.clock_s=60").games == {"battle": {"clock_s": 60}}
    assert "battle.clock_s" not in setting_fields(installed_games())


def test_a_game_that_is_not_mentioned_is_not_imported():
    assert load_settings({"heavy": lambda: pytest.fail("imported")}, None, ["referees=3"]).referees == 3


def test_a_file_saved_on_windows_reads_like_any_other(load):
    assert load(file="\ufeffBase-Port = 8000\r\n\r\n[Bus]\r\nbeat_s = 1\r\n") == load("base_port=8000", "bus.beat_s=1")


def test_the_health_file_and_empty_variables_are_not_settings(load):
    assert load(GAMEHALL_HEALTH_FILE="/tmp/health", GAMEHALL_REFEREES="") == Settings()


@pytest.mark.parametrize(
    ("assignments", "others", "nearest"),
    [
        (["corral.sise=3"], {}, "corral.size"),
        (["coral.size=3"], {}, "corral.size"),
        (["drain_s=3"], {}, "bus.drain_s"),
        ([], {"file": "refrees = 3"}, "referees"),
        ([], {"GAMEHALL_BASEPORT": "8000"}, "base_port"),
        ([], {"GAMEHALL_CORRAL_KNIGHTS": "4"}, "corral.knights"),
    ],
)
def test_an_unknown_key_suggests_the_nearest(load, assignments, others, nearest):
    with pytest.raises(StartupError, match=f"^unknown setting .*; did you mean '{nearest}'"):
        load(*assignments, **others)


@pytest.mark.parametrize(
    ("assignments", "file", "cause"),
    [
        (["corral.size=31"], "", "corral.size='31': must be from 3 to 30"),
        (["referees=many"], "", "referees='many'.*integer"),
        (["ports.corral=none"], "", "ports.corral='none'.*integer.*'auto' or 'off'"),
        (["bus.beat_s=nan"], "", "bus.beat_s"),
        (["bus.matchmaker=somewhere"], "", "bus.matchmaker.*HOST:PORT"),
        (["bus.silence_s=0.2"], "", "silence_s.*beat_s"),
        (["proxy.base_port=7420"], "", "needs the proxies' addresses in trusted"),
        (["proxy.base_port=7403", 'proxy.trusted=["10.0.0.1"]'], "", "7403 would be both"),
        (["corral_wire.win_tag=1"], "", "game_tag and win_tag"),
        (["referees"], "", "KEY=VALUE"),
        (["bus=1", "bus.host=x"], "", "'bus' is given both"),
        ([], "referees = ", "hall.toml is not valid TOML"),
        ([], "referees = 3".encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_a_wrong_setting_is_one_line_that_names_the_cause(load, assignments, file, cause):
    with pytest.raises(StartupError, match=cause) as refusal:
        load(*assignments, file=file)
    assert "\n" not in str(refusal.value)


def test_a_missing_file_is_an_error(tmp_path):
    with pytest.raises(StartupError, match=r"cannot read .*absent\.toml"):
        load_settings({}, tmp_path / "absent.toml")


def test_the_manual_gives_every_setting_with_its_default_and_meaning():
    assert [key for key, field in setting_fields(installed_games()).items() if not field.description] == []
    assert MANUAL.read_text(encoding="utf-8") == render(), "run `make docs`"


def test_the_title_and_the_welcome_are_plain_text_from_every_source(load):
    written = " Hello.\r\n \r\n\r\nPlay <b>well</b>.\n"
    loaded = [
        load("title=[2027]", f"welcome={written}"),
        load(file=f'title = "[2027]"\nwelcome = """{written}"""'),
        load(GAMEHALL_TITLE="[2027]", GAMEHALL_WELCOME=written),
    ]
    assert {(each.title, each.welcome) for each in loaded} == {("[2027]", "Hello.\n\nPlay <b>well</b>.")}


@pytest.mark.parametrize(
    ("assignment", "cause"),
    [
        ("title=", "not an empty one"),
        ("title=two\nlines", "one line"),
        ("title=" + "x" * 61, "at most 60 characters"),
        ("welcome=" + "x" * 2001, "at most 2000 characters"),
        ("welcome=\x1b[2J", "control character"),
    ],
    ids=lambda text: text[:12],
)
def test_a_title_or_a_welcome_beyond_its_limits_is_refused_in_a_short_line(load, assignment, cause):
    with pytest.raises(StartupError, match=cause) as refusal:
        load(assignment)
    assert len(str(refusal.value)) < 250
