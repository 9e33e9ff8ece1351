"""What a real API server makes of the chart. No pod runs here."""

import json

import pytest

from gamehall.options.settings import installed_games
from gamehall_bus.config.loading import load_settings
from gamehall_bus.config.settings import Settings
from tests.support.halls import wait_until
from tests.system.deploy.kubernetes.cluster import Refused

IMAGE = {"image": "registry.example.org/gamehall:1"}
WELCOME = 'Costs $(HOME) and "more".\n\n{{ .Release.Name }}: #1'
EVERYTHING = {
    **IMAGE,
    "settings": {
        "title": "2027",
        "welcome": WELCOME,
        "corral": {"size": 30},
        "record.max_guest_games": 20_000_000,
        "gateway": {"finish_s": 600.5},
        "ports": {"battle": False},
        "web": {"names": ["other.example.org"]},
        "proxy": {"trusted": ["10.0.0.0/8"]},
        "first_tournament": {"game": "chess", "size": 4},
    },
    "postgresql": {"secret": "database", "key": "uri"},
    "tls": {"secret": "certificate", "serverName": "hall.example.org"},
    "service": {"type": "LoadBalancer", "proxyProtocol": True, "ports": {"web": 443, "battle": 0}},
    "ingress": {"enabled": True, "host": "hall.example.org", "className": "mine", "tlsSecret": "certificate"},
    "networkPolicy": {"clients": [{"ipBlock": {"cidr": "10.0.0.0/8"}}]},
    "monitoring": {"prometheusOperator": True, "labels": {"release": "prometheus"}, "dashboard": True},
    "referee": {"autoscaling": {"enabled": True}, "nodeSelector": {"pool": "referees"}},
    "gateway": {"autoscaling": {"enabled": True}, "affinity": {}, "tolerations": [{"operator": "Exists"}]},
    "runner": {"enabled": True, "namespace": "full-runners", "flags": ["--share=/opt/go"]},
}


@pytest.fixture(scope="module")
def usual(cluster):
    """Each of these gives the objects of one kind, by name, of a release in a restricted namespace."""
    cluster.add_namespace("usual")
    assert cluster.helm("usual", IMAGE) == ""
    return lambda kind: cluster.all(kind, "usual")


@pytest.fixture(scope="module")
def full(cluster):
    for kind in ("ServiceMonitor", "PrometheusRule"):  # Without the operator's own schemas.
        names = {"kind": kind, "plural": f"{kind.lower()}s"}
        schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
        versions = [{"name": "v1", "served": True, "storage": True, "schema": schema}]
        spec = {"group": "monitoring.coreos.com", "scope": "Namespaced", "names": names, "versions": versions}
        metadata = {"name": f"{names['plural']}.{spec['group']}"}
        cluster.call("POST", "customresourcedefinitions", {"metadata": metadata, "spec": spec})
    cluster.add_namespace("full")
    cluster.add_namespace("full-runners", "privileged")
    assert cluster.helm("full", EVERYTHING) == ""
    return lambda kind, namespace="full": cluster.all(kind, namespace)


def pods_by_role(objects, count):
    pods = wait_until(lambda: len(found := objects("pods")) == count and found, "the pods to be admitted")
    return {pod["spec"]["containers"][0]["name"]: pod for pod in pods.values()}


def test_every_pod_is_admitted_at_the_restricted_level_and_has_probes(usual):
    pods = pods_by_role(usual, 6)
    assert set(pods) == {"matchmaker", "referee", "gateway", "house"}
    for pod in pods.values():
        assert {"startupProbe", "readinessProbe", "livenessProbe"} <= set(pod["spec"]["containers"][0])
        assert pod["spec"]["automountServiceAccountToken"] is False


def test_a_runner_is_not_admitted_at_that_level(cluster, full):
    [runner] = wait_until(lambda: full("pods", "full-runners")).values()
    copy = {"metadata": {"name": "runner"}, "spec": runner["spec"]}
    with pytest.raises(Refused, match="violates PodSecurity"):
        cluster.call("POST", "pods?dryRun=All", copy, "full")


def test_nothing_is_public_by_default(usual):
    assert {service["spec"]["type"] for service in usual("services").values()} == {"ClusterIP"}
    assert usual("ingresses") == {}


def test_referees_and_gateways_are_spread_and_go_one_at_a_time(usual):
    pods = pods_by_role(usual, 6)
    for role in ("referee", "gateway"):
        [spread, _] = pods[role]["spec"]["topologySpreadConstraints"]
        budget = usual("poddisruptionbudgets")[f"hall-gamehall-{role}"]["spec"]
        assert (spread["topologyKey"], budget["maxUnavailable"]) == ("kubernetes.io/hostname", 1)
        assert matches(spread["labelSelector"], pods[role]) and matches(budget["selector"], pods[role])


def test_the_secrets_survive_an_upgrade_and_differ_between_halls(cluster, usual, full):
    before = usual("secrets")["hall-gamehall-secrets"]["data"]
    cluster.helm("usual", {**IMAGE, "monitoring": {"dashboard": True}})
    assert usual("secrets")["hall-gamehall-secrets"]["data"] == before
    assert len({*before.values(), *full("secrets")["hall-gamehall-secrets"]["data"].values()}) == 6


def test_only_the_matchmaker_has_the_database_and_a_runner_only_its_token(full):
    pods = pods_by_role(full, 4)
    assert [role for role, pod in pods.items() if "GAMEHALL_RECORD__URL" in json.dumps(pod)] == ["matchmaker"]
    token = full("secrets")["hall-gamehall-secrets"]["data"]["runner-token"]
    assert [secret["data"] for secret in full("secrets", "full-runners").values()] == [{"runner-token": token}]


def test_the_hall_reads_the_settings_as_they_were_written(full, monkeypatch):
    for name, value in full("configmaps")["hall-gamehall-settings"]["data"].items():
        monkeypatch.setenv(name, value)
    settings = load_settings(installed_games())
    assert (settings.title, settings.welcome, settings.record.max_guest_games) == ("2027", WELCOME, 20_000_000)
    assert (str(settings.games["corral"]["size"]), settings.first_tournament) == ("30", {"game": "chess", "size": 4})
    assert {"other.example.org", "hall.example.org", "hall-gamehall-gateway.full.svc"} <= set(settings.web.names)
    ports = full("services")["hall-gamehall-clients"]["spec"]["ports"]
    assert {each["name"].replace("-", "_"): (each["port"], each["targetPort"]) for each in ports} == {
        protocol: (port, settings.proxy_ports()[protocol]) for protocol, port in settings.outer_ports().items()
    }


def test_a_gateway_has_time_to_finish_its_games_and_hand_on_its_results(full):
    grace_s = pods_by_role(full, 4)["gateway"]["spec"]["terminationGracePeriodSeconds"]
    assert grace_s > 45 + 600.5 + 120 + 2 * Settings().bus.hang_s


def test_the_alerts_are_for_this_hall_and_the_scrape_labels_it_so(full):
    [monitor], [alerts] = full("servicemonitors").values(), full("prometheusrules").values()
    labels = {each["targetLabel"]: each["replacement"] for each in monitor["spec"]["endpoints"][0]["relabelings"]}
    assert labels == {"job": "gamehall", "hall": "full/hall"}
    assert all('job="gamehall", hall="full/hall"' in rule["expr"] for rule in alerts["spec"]["groups"][0]["rules"])
    assert [name for name, each in full("services").items() if matches(monitor["spec"]["selector"], each)] == [
        "hall-gamehall-gateway"
    ]
    assert monitor["metadata"]["labels"]["release"] == alerts["metadata"]["labels"]["release"] == "prometheus"
    assert json.loads(full("configmaps")["hall-gamehall-dashboard"]["data"]["gamehall.json"])["title"] == "Gamehall"


def matches(selector, thing):
    return selector.get("matchLabels", {}).items() <= thing["metadata"]["labels"].items()


def lets(policies, direction, pod, other, port):
    """By the rules of NetworkPolicy, for a peer whose address is in no `ipBlock`."""
    namespace = {"metadata": {"labels": {"kubernetes.io/metadata.name": other["metadata"]["namespace"]}}}
    own = [
        each["spec"]
        for each in policies
        if each["metadata"]["namespace"] == pod["metadata"]["namespace"]
        and matches(each["spec"]["podSelector"], pod)
        and direction.title() in each["spec"]["policyTypes"]
    ]

    def names_other(peer):
        return (
            "ipBlock" not in peer
            and matches(peer["namespaceSelector"], namespace)
            and matches(peer["podSelector"], other)
        )

    def allows(rule):
        peers = rule.get("from") or rule.get("to")
        return port in [each["port"] for each in rule["ports"]] and (not peers or any(map(names_other, peers)))

    return not own or any(allows(rule) for spec in own for rule in spec.get(direction, ()))


def test_the_bus_is_private_and_a_runner_reaches_only_the_gateways(full):
    pods = pods_by_role(full, 4)
    [pods["runner"]] = wait_until(lambda: full("pods", "full-runners")).values()
    pods["stranger"] = {"metadata": {"namespace": "other", "labels": pods["gateway"]["metadata"]["labels"]}}
    policies = [*full("networkpolicies").values(), *full("networkpolicies", "full-runners").values()]
    paths = {
        (source, target, port)
        for source, one in pods.items()
        for target, other in pods.items()
        for port in (22, 5432, 7400, 7401, 7406, 7410, 7411, 7426)
        if lets(policies, "egress", one, other, port) and lets(policies, "ingress", other, one, port)
    }
    assert {path for path in paths if path[1] != "stranger" or path[0] == "runner"} == {
        ("gateway", "matchmaker", 7410),
        ("referee", "matchmaker", 7410),
        ("gateway", "referee", 7411),
        *((source, "gateway", port) for source in ("matchmaker", "house", "runner") for port in (7400, 7406)),
    }


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"image": ""}, "set image to your build"),
        ({"referees": {"replicas": 3}}, "'referees' not allowed"),
        ({"settings": {"record": {"url": "postgresql://ann:secret@db/hall"}}}, "put it in a Secret"),
        ({"settings": {"base_port": 8000}}, "settings.base_port: the chart sets this itself"),
        ({"settings": {"ports": {"go": 8000}}}, "use service.ports"),
        ({"service": {"proxyProtocol": True}}, "settings.proxy.trusted"),
        (
            {
                "service": {"type": "NodePort", "externalTrafficPolicy": "Cluster"},
                "settings": {"proxy.trusted": ["::/0"]},
            },
            "could pass for a proxy",
        ),
        ({"settings": {"seed": 12345678901234567890}}, "put it in quotes"),
        ({"ingress": {"enabled": True}}, "ingress.host"),
    ],
)
def test_a_wrong_value_is_refused_with_its_cause(cluster, values, cause):
    with pytest.raises(Refused, match=cause):
        cluster.helm("default", IMAGE | values, "--dry-run=client")
