from gamehall.local.special_settings import special_settings
from gamehall_bus.config.settings import Settings


def test_only_the_ports_asked_for_are_open_and_the_private_ones_only_on_loopback():
    with special_settings({"host": "0.0.0.0"}, {"go": 8080}, ["web", "json_lines", "web"]) as settings:
        ports = settings.open_ports()
    assert {name: settings.is_exposed(name) for name in ports} == {"web": False, "go": True, "json_lines": False}
    assert (ports["go"], len(set(ports.values()))) == (8080, 3)


def test_the_data_folder_is_temporary_unless_one_is_given(tmp_path):
    with special_settings({}) as temporary, special_settings({"data_dir": tmp_path}) as kept:
        assert temporary.data_dir.is_dir()
    assert (temporary.data_dir.exists(), kept.data_dir, tmp_path.is_dir()) == (False, tmp_path, True)


def test_a_users_whole_settings_are_kept_and_still_leave_the_bus_port_to_the_supervisor():
    given = Settings(referees=3, loopback_only=["corral"])
    with special_settings(dict(given), {"corral": 7401}) as settings:
        assert (settings.referees, settings.log, settings.loopback_only) == (3, given.log, ["corral"])
        assert "matchmaker" not in settings.bus.model_fields_set
