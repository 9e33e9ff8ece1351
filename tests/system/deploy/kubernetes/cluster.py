"""A real Kubernetes control plane on loopback: etcd, the API server, and the controllers that roll pods out.

It has no kubelet and no kube-proxy, which would change the machine's kernel settings. `node.py` stands in for them.
"""

import json
import secrets
import ssl
import subprocess
from contextlib import ExitStack, contextmanager, suppress
from urllib.error import HTTPError
from urllib.request import HTTPSHandler, ProxyHandler, Request, build_opener

import trustme

from tests.support.halls import PATIENCE_S, ROOT, port_block, require_program, wait_until

CHART = ROOT / "deploy" / "helm" / "gamehall"
_CONTROLLERS = "deployment,replicaset,statefulset,endpointslice,serviceaccount,disruption"
_GROUPS = {
    "apis/apps/v1": ("deployments", "statefulsets"),
    "apis/autoscaling/v2": ("horizontalpodautoscalers",),
    "apis/policy/v1": ("poddisruptionbudgets",),
    "apis/networking.k8s.io/v1": ("ingresses", "networkpolicies"),
    "apis/discovery.k8s.io/v1": ("endpointslices",),
    "apis/apiextensions.k8s.io/v1": ("customresourcedefinitions",),
    "apis/monitoring.coreos.com/v1": ("servicemonitors", "prometheusrules"),
}


class Refused(Exception):
    pass


class Cluster:
    def __init__(self, folder, port, authority):
        self.folder = folder
        self.token = secrets.token_hex(16)
        self._url = f"https://127.0.0.1:{port}"
        trust = ssl.create_default_context(cadata=authority.cert_pem.bytes().decode())
        self._opener = build_opener(ProxyHandler({}), HTTPSHandler(context=trust))
        self.kubeconfig = folder / "kubeconfig"
        authority.cert_pem.write_to_path(folder / "ca")
        config = {
            "clusters": [{"name": "it", "cluster": {"server": self._url, "certificate-authority": str(folder / "ca")}}],
            "users": [{"name": "it", "user": {"token": self.token}}],
            "contexts": [{"name": "it", "context": {"cluster": "it", "user": "it"}}],
            "current-context": "it",
        }
        self.kubeconfig.touch(0o600)
        self.kubeconfig.write_text(json.dumps(config))

    def call(self, method, path, body=None, namespace=None):
        """`call("GET", "pods/NAME", namespace="hall")`. Raises `Refused`."""
        kind = path.partition("/")[0].partition("?")[0]
        group = next((group for group, kinds in _GROUPS.items() if kind in kinds), "api/v1")
        url = f"{self._url}/{group}{f'/namespaces/{namespace}' if namespace else ''}/{path}"
        content_type = "application/merge-patch+json" if method == "PATCH" else "application/json"
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": content_type}
        request = Request(url, body and json.dumps(body).encode(), headers, method=method)
        try:
            with self._opener.open(request, timeout=PATIENCE_S) as response:
                return json.load(response)
        except HTTPError as error:
            with error:
                raise Refused(error.read().decode()) from None

    def all(self, kind, namespace):
        """By name."""
        return {each["metadata"]["name"]: each for each in self.call("GET", kind, namespace=namespace)["items"]}

    def add_namespace(self, name, level="restricted"):
        labels = {f"pod-security.kubernetes.io/{mode}": level for mode in ("enforce", "warn")}
        self.call("POST", "namespaces", {"metadata": {"name": name, "labels": labels}})
        wait_until(lambda: self.all("serviceaccounts", name), "the namespace's service account")

    def helm(self, namespace, values, *flags):
        """Install or upgrade the release `hall`. Returns the warnings, and raises `Refused`."""
        command = [require_program("helm"), "upgrade", "--install", "hall", CHART, "--values=-", *flags]
        place = [f"--kubeconfig={self.kubeconfig}", f"--namespace={namespace}"]
        run = subprocess.run([*command, *place], input=json.dumps(values), capture_output=True, text=True)
        if run.returncode:
            raise Refused(run.stderr)
        return run.stderr

    def is_up(self):
        with suppress(OSError, Refused):
            return "default" in self.all("namespaces", None)


@contextmanager
def control_plane(folder):
    programs = {name: require_program(name) for name in ("etcd", "kube-apiserver", "kube-controller-manager", "helm")}
    with ExitStack() as stack:

        def start(name, **flags):
            words = [f"--{flag.replace('_', '-')}={value}" for flag, value in flags.items()]
            log = stack.enter_context((folder / f"{name}.log").open("w"))
            stack.callback(stack.enter_context(subprocess.Popen([programs[name], *words], stderr=log)).kill)

        port, authority = stack.enter_context(port_block()), trustme.CA()
        cluster = Cluster(folder, port, authority)
        certificate = authority.issue_cert("127.0.0.1")
        certificate.private_key_and_cert_chain_pem.write_to_path(pem := folder / "server.pem")
        certificate.private_key_pem.write_to_path(key := folder / "key.pem")
        (folder / "tokens").write_text(f"{cluster.token},admin,1,system:masters\n")
        etcd = f"http://127.0.0.1:{port + 1}"
        start(
            "etcd",
            data_dir=folder / "etcd",
            listen_client_urls=etcd,
            advertise_client_urls=etcd,
            listen_peer_urls=f"http://127.0.0.1:{port + 2}",
            unsafe_no_fsync=True,
        )
        start(
            "kube-apiserver",
            bind_address="127.0.0.1",
            advertise_address="127.0.0.1",
            secure_port=port,
            endpoint_reconciler_type="none",
            etcd_servers=etcd,
            tls_cert_file=pem,
            tls_private_key_file=pem,
            token_auth_file=folder / "tokens",
            anonymous_auth=False,
            service_account_issuer="https://kubernetes.default.svc",
            service_account_key_file=key,
            service_account_signing_key_file=key,
            service_cluster_ip_range="10.96.0.0/16",
        )
        wait_until(cluster.is_up, f"the API server, whose log is in {folder}")
        options = {"controllers": _CONTROLLERS, "leader_elect": False, "secure_port": 0}
        start("kube-controller-manager", kubeconfig=cluster.kubeconfig, **options)
        yield cluster
