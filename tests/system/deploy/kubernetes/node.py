"""Runs a cluster's pods in Docker, as a kubelet would: with their own commands, variables, volumes, probes and rights.

A Service's name leads straight to its pods. Network policies, resources and user namespaces are left out.
"""

import base64
import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from threading import Event

from tests.system.deploy.kubernetes.cluster import Refused
from tests.system.deploy.stacks import docker

_POLL_S = 1
_IP_FORMAT = "--format={{range .NetworkSettings.Networks}}{{.IPAddress}}{{end}}"


class Node:
    def __init__(self, cluster, namespaces):
        self.name = f"gamehall-test-node-{os.getpid()}"
        self.cluster = cluster
        self.pods = {}
        """By uid, also those that have gone."""
        self.is_off = Event()
        self._namespaces = namespaces

    def serve(self, threads):
        lives = []
        while not self.is_off.wait(_POLL_S):
            for namespace in self._namespaces:
                for pod in self.cluster.all("pods", namespace).values():
                    if (uid := pod["metadata"]["uid"]) not in self.pods:
                        self.pods[uid] = Pod(self, pod)
                        lives.append(threads.submit(self.pods[uid].live))
                    elif "deletionTimestamp" in pod["metadata"]:
                        self.pods[uid].is_deleted.set()
        for pod in self.pods.values():
            pod.is_deleted.set()
        for life in lives:
            life.result()

    def running(self, role):
        return [pod for pod in list(self.pods.values()) if pod.role == role and not pod.is_deleted.is_set()]


class Pod:
    def __init__(self, node, pod):
        self._node, self._metadata, self._spec = node, pod["metadata"], pod["spec"]
        [self._container] = self._spec["containers"]
        self.role = self._container["name"]
        self.id = f"{node.name}-{self._metadata['uid']}"
        self.is_deleted = Event()
        self.exit_status = None

    def live(self):
        name, container = self._metadata["name"], self._container
        self._call("POST", f"pods/{name}/binding", {"metadata": {"name": name}, "target": {"name": "node"}})
        flags = [*self._rights(), *self._variables(), *self._mounts(), *self._aliases()]
        docker("run", "--detach", f"--name={self.id}", *flags, container["image"], *container["args"])
        try:
            while not (self.passes("startupProbe") or self.is_deleted.wait(_POLL_S)):
                pass
            self._report(is_ready=self.passes("readinessProbe"))
            while not self.is_deleted.wait(container["readinessProbe"]["periodSeconds"]):
                self._report(is_ready=self.passes("readinessProbe"))
            if not self._node.is_off.is_set():
                self._stop()
        finally:
            print(name, subprocess.run(["docker", "logs", self.id], capture_output=True, text=True).stderr)
            docker("rm", "--force", self.id)
        with suppress(Refused):
            self._call("DELETE", f"pods/{name}?gracePeriodSeconds=0")

    def passes(self, probe):
        return not self.execute(*self._container[probe]["exec"]["command"]).returncode

    def execute(self, *command):
        return subprocess.run(["docker", "exec", self.id, *command], capture_output=True, text=True)

    def _stop(self):
        deadline = time.monotonic() + self._spec["terminationGracePeriodSeconds"]
        if hook := self._container.get("lifecycle", {}).get("preStop"):
            self.execute(*hook["exec"]["command"])
        docker("stop", "-t", round(deadline - time.monotonic()), self.id)
        self.exit_status = int(docker("wait", self.id))

    def _report(self, is_ready):
        path, state = f"pods/{self._metadata['name']}/status", str(is_ready)
        with suppress(Refused):  # It may just have been deleted.
            conditions = self._call("GET", path)["status"].get("conditions", ())
            if not any((each["type"], each["status"]) == ("Ready", state) for each in conditions):
                ip = docker("inspect", _IP_FORMAT, self.id).strip()
                ready = {"type": "Ready", "status": state, "lastTransitionTime": time.strftime("%FT%TZ", time.gmtime())}
                address = {"podIP": ip, "podIPs": [{"ip": ip}]} if is_ready else {}
                self._call("PATCH", path, {"status": {"phase": "Running", "conditions": [ready], **address}})

    def _rights(self):
        rights = self._spec.get("securityContext", {}) | self._container["securityContext"]
        yield f"--user={rights['runAsUser']}:{rights.get('runAsGroup', 0)}"
        yield from (f"--cap-{how}={each}" for how, names in rights["capabilities"].items() for each in names)
        options = {
            "--init": self._spec["shareProcessNamespace"],
            "--read-only": rights["readOnlyRootFilesystem"],
            "--security-opt=no-new-privileges": not rights["allowPrivilegeEscalation"],
            "--security-opt=seccomp=unconfined": rights["seccompProfile"]["type"] == "Unconfined",
            "--security-opt=apparmor=unconfined": rights.get("appArmorProfile") == {"type": "Unconfined"},
            "--security-opt=systempaths=unconfined": rights.get("procMount") == "Unmasked",
        }
        yield from (flag for flag, is_wanted in options.items() if is_wanted)

    def _variables(self):
        assert not self._spec["enableServiceLinks"]
        variables = {}
        for source in self._container.get("envFrom", ()):
            variables |= self._call("GET", f"configmaps/{source['configMapRef']['name']}")["data"]
        for each in self._container["env"]:
            place = each.get("valueFrom", {}).get("secretKeyRef")
            variables[each["name"]] = self._secret(place["name"])[place["key"]].decode() if place else each["value"]
        return [f"--env={name}={value}" for name, value in variables.items()]

    def _mounts(self):
        """As in a cluster, a volume belongs to root and to the pod's `fsGroup`."""
        volumes = {volume["name"]: volume for volume in self._spec["volumes"]}
        group = self._spec.get("securityContext", {}).get("fsGroup", 0)
        for mount in self._container["volumeMounts"]:
            volume = volumes[mount["name"]]
            claim = volume.get("persistentVolumeClaim", {}).get("claimName")
            folder = self._node.cluster.folder / "volumes" / (claim or f"{self.id}-{mount['name']}")
            folder.mkdir(parents=True, exist_ok=True)
            os.chown(folder, 0, group)
            folder.chmod(0o2777 if "emptyDir" in volume else 0o2775)
            if secret := volume.get("secret"):
                data = self._secret(secret["secretName"])
                for item in secret.get("items") or [{"key": key, "path": key} for key in data]:
                    (folder / item["path"]).write_bytes(data[item["key"]])
                    (folder / item["path"]).chmod(secret["defaultMode"])
            yield f"--volume={folder}:{mount['mountPath']}{':ro' * mount.get('readOnly', False)}"

    def _aliases(self):
        namespace = self._metadata["namespace"]
        yield f"--network={self._node.name}"
        for name, service in self._node.cluster.all("services", namespace).items():
            if service["spec"]["selector"].items() <= self._metadata["labels"].items():
                yield from (f"--network-alias={name}", f"--network-alias={name}.{namespace}.svc")

    def _secret(self, name):
        return {key: base64.b64decode(value) for key, value in self._call("GET", f"secrets/{name}")["data"].items()}

    def _call(self, method, path, body=None):
        return self._node.cluster.call(method, path, body, self._metadata["namespace"])


@contextmanager
def running_node(cluster, *namespaces):
    node = Node(cluster, namespaces)
    cluster.call("POST", "nodes", {"metadata": {"name": "node"}})
    docker("network", "create", node.name)
    try:
        with ThreadPoolExecutor(64) as threads:
            serving = threads.submit(node.serve, threads)
            try:
                yield node
            finally:
                node.is_off.set()
                serving.result()
    finally:
        docker("network", "rm", node.name)
