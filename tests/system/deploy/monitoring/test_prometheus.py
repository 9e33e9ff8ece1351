"""The alert rules under promtool, and the dashboard's queries in a real Prometheus that scrapes a loaded hall."""

import json
import re
import shutil
import subprocess
from contextlib import suppress
from urllib.parse import urlencode
from urllib.request import urlopen

import pytest

from tests.support.halls import PATIENCE_S, ROOT, gamehall, require_program, wait_until
from tests.system.deploy.stacks import output_of
from tests.system.failover.players import BOARD, crowd

FILES = ROOT / "deploy" / "helm" / "gamehall" / "monitoring"
ALERTS = (FILES / "alerts.yaml").read_text()
PANELS = json.loads((FILES / "dashboard.json").read_text())["panels"]
QUERIES = [target["expr"] for panel in PANELS for target in panel["targets"]]

# For each alert, series that raise it and series that must not, with a value a minute.
CASES = {
    "Down": ({"up": "0x99"}, {"up": "1 0 1x99"}),
    "CannotStartGames": ({"healthy": "0x99"}, {"healthy": "1x99"}),
    "GamesStranded": ({"games_stranded": "3x99"}, {"games_stranded": "0x88 5000 0x9"}),
    "DatabaseFailing": ({"record_healthy": "0x99"}, {"record_healthy": "1x99"}),
    "DiskFailing": ({"disk_healthy": "0x99"}, {"disk_healthy": "1x99"}),
    "RowsRefused": ({"record_dropped_total": "0x80 1x19"}, {"record_dropped_total": "1x99"}),
    "ResultsPilingUp": ({"record_backlog": "20000x99"}, {"record_backlog": "3000x99"}),
    "GatewayEvicted": ({"evictions_total": "0x80 1x19"}, {"evictions_total": "1x80 0x19"}),
    "ManyVoidGames": (
        {"games_void_total": "0+20x99", "games_ended_total": "0+100x99"},
        {"games_void_total": "0+5x99", "games_ended_total": "0+100x99"},
    ),
    "SlowMoves": tuple(
        {f'relay_seconds_bucket le="{le}"': f"0+{count}x99" for le, count in (("0.25", quick), (1, 100), ("+Inf", 100))}
        for quick in (90, 100)
    ),
    "OneReferee": ({'nodes role="referee"': "1x99"}, {'nodes role="referee"': "2x99", 'nodes role="web"': "1x99"}),
    "NoRunner": tuple(
        {"runners": "0x99", "arena_versions_waiting": "0x99", "arena_games_to_play": f"{games}x99"} for games in (9, 0)
    ),
    "JobsGivenBack": (
        {"jobs_undone_total": "0+5x99", "jobs_done_total": "0+10x99"},
        {"jobs_undone_total": "0+1x99", "jobs_done_total": "0+10x99"},
    ),
    "LeftDraining": ({"draining": "1x99"}, {"draining": "0x60 1x39"}),
}


def series(values_by_metric):
    """As two gateways report them."""
    for metric, values in ({"up": "1x99"} | values_by_metric).items():
        name, *labels = metric.split()
        for instance in "ab":
            selector = ",".join([f'job="gamehall",hall="h",instance="{instance}"', *labels])
            yield {"series": f"{'gamehall_' * (name != 'up')}{name}{{{selector}}}", "values": values}


def test_each_alert_fires_once_for_its_cause_and_for_nothing_else(tmp_path):
    assert [f"Gamehall{name}" for name in CASES] == re.findall(r"alert: (\w+)", ALERTS)
    query = {"expr": 'count by (alertname) (ALERTS{alertstate="firing"})', "eval_time": "90m"}
    tests = [
        {"interval": "1m", "input_series": list(series(values)), "promql_expr_test": [query | {"exp_samples": firing}]}
        for name, (bad, good) in CASES.items()
        for values, firing in ((bad, [{"labels": f'{{alertname="Gamehall{name}"}}', "value": 1}]), (good, []))
    ]
    (tmp_path / "cases.yaml").write_text(json.dumps({"rule_files": [str(FILES / "alerts.yaml")], "tests": tests}))
    promtool = require_program("promtool")
    assert "SUCCESS" in output_of([promtool, "check", "rules", "--lint-fatal", FILES / "alerts.yaml"])
    assert "SUCCESS" in output_of([promtool, "test", "rules", tmp_path / "cases.yaml"])


def test_the_manual_explains_every_alert():
    manual = (ROOT / "docs" / "operating" / "monitoring.md").read_text()
    assert [name for name in CASES if f"`Gamehall{name}`" not in manual] == []


@pytest.fixture(scope="module")
def prometheus(module_halls):
    """Asks its API. It has the Compose profile's configuration, with another address and a quicker pace."""
    program = require_program("prometheus")
    hall = module_halls.serve({**BOARD, "referees": 2, "runners.local": False, "house.max_games": 1})
    port = module_halls.base_port()
    (hall.folder / "roster.csv").write_text("ann\nbob\n")
    terms = "--game=tictactoe", "--roster=roster.csv", "--deadline=2199-03-14 17:00 UTC"
    assert gamehall("arena", "create", *terms, "--port", hall.port("web"), cwd=hall.folder).returncode == 0
    configuration = (ROOT / "deploy" / "compose" / "prometheus.yml").read_text()
    configuration = configuration.replace("gateway:7400", f"127.0.0.1:{hall.port('web')}").replace("15s", "1s")
    (hall.folder / "prometheus.yml").write_text(configuration)
    shutil.copy(FILES / "alerts.yaml", hall.folder)
    flags = "--config.file=prometheus.yml", "--storage.tsdb.path=tsdb", f"--web.listen-address=127.0.0.1:{port}"

    def ask(path, **parameters):
        with (
            suppress(OSError),
            urlopen(f"http://127.0.0.1:{port}/api/v1/{path}?{urlencode(parameters)}", None, PATIENCE_S) as answer,
        ):
            return json.load(answer)["data"]
        return {}

    with subprocess.Popen([program, *flags], cwd=hall.folder) as server, crowd(hall.port(), bots=40):
        try:
            yield ask
        finally:
            server.kill()


def values(prometheus, query):
    query = query.replace("$hall", "compose").replace("$__rate_interval", "1m")
    found = prometheus("query", query=query).get("result", ())
    return [number for each in found if (number := float(each["value"][1])) == number]


@pytest.mark.parametrize("query", QUERIES, ids=lambda query: re.search(r"gamehall_(\w+)", query)[1])
def test_each_query_of_the_dashboard_has_an_answer(prometheus, query):
    answers = wait_until(lambda: values(prometheus, query), query)
    assert min(answers) >= 0


def test_the_dashboard_shows_the_load_and_lists_the_hall(prometheus):
    first = {panel["title"]: panel["targets"][0]["expr"] for panel in reversed(PANELS)}
    for title in ("Hall", "Players", "Games", "Moves", "Games that end", "Relay"):
        wait_until(lambda title=title: sum(values(prometheus, first[title])) > 0, title)
    assert prometheus("label/hall/values", **{"match[]": 'up{job="gamehall"}'}) == ["compose"]


def test_the_rules_use_metrics_that_the_hall_has_and_are_quiet_while_it_is_well(prometheus):
    wait_until(lambda: values(prometheus, "gamehall_healthy"), "a scrape")
    assert set(re.findall(r"gamehall_\w+", ALERTS)) <= set(prometheus("label/__name__/values"))

    def states():
        return {(rule["health"], rule["state"]) for rule in prometheus("rules")["groups"][0]["rules"]}

    wait_until(lambda: states() == {("ok", "inactive")}, "every rule to be evaluated and quiet")
