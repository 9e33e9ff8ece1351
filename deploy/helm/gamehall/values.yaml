# docs/operating/kubernetes.md explains these.

# Required: your build of the Dockerfile, such as registry.example.org/gamehall:1
image: ""
imagePullPolicy: IfNotPresent
imagePullSecrets: []

# The hall's settings, as in docs/reference/settings.md. They are kept in a ConfigMap, so put no password here.
settings:
  battle_wire:
    dial_back: false # Behind a Service, a client's address may be that of a node.
  bus:
    drain_s: 120 # Long enough for a stopping node to outlast a restart of the matchmaker.
  gateway:
    finish_s: 120

# A Secret of your own, with the keys secret, metrics-token and runner-token. Without one, the chart makes them once.
existingSecret: ""

# A Secret that holds postgresql://USER:PASSWORD@HOST/NAME. Without one, the record is in the matchmaker's volume.
postgresql:
  secret: ""
  key: url

# A Secret of type kubernetes.io/tls, with which the web and JSON ports themselves speak TLS, and a name that it is for.
tls:
  secret: ""
  serverName: ""

# For the client ports.
service:
  type: ClusterIP
  annotations: {}
  loadBalancerSourceRanges: []
  externalTrafficPolicy: Local # Keeps clients' addresses. Only for NodePort and LoadBalancer.
  # The balancer sends the PROXY protocol. Name its addresses in settings.proxy.trusted.
  proxyProtocol: false
  # 0 leaves a port out of this Service.
  ports: {web: 7400, corral: 7401, text: 7402, chess: 7403, go: 7404, battle: 7405, json_lines: 7406}

# For the site and the HTTP API.
ingress:
  enabled: false
  host: ""
  className: ""
  tlsSecret: ""
  annotations: {}

networkPolicy:
  enabled: true
  # Who may reach the client ports, besides the hall's own pods. Empty lets in whoever can reach the Service.
  clients: []
  # The name servers that runners may ask for the gateways' address.
  nameServers:
    - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kube-system}}
      podSelector: {matchLabels: {k8s-app: kube-dns}}

monitoring:
  prometheusOperator: false # A ServiceMonitor and a PrometheusRule.
  labels: {} # By which your Prometheus selects those two.
  dashboard: false # A ConfigMap for Grafana's sidecar.

# Each role also takes nodeSelector, tolerations, affinity, priorityClassName and podAnnotations.

matchmaker:
  storage: {size: 20Gi, className: ""}
  resources:
    requests: {cpu: 500m, memory: 512Mi}

referee:
  replicas: 2
  autoscaling: {enabled: false, minReplicas: 2, maxReplicas: 16, cpuPercent: 60}
  resources:
    requests: {cpu: 500m, memory: 256Mi}

gateway:
  replicas: 2
  autoscaling: {enabled: false, minReplicas: 2, maxReplicas: 8, cpuPercent: 60}
  # How long a pod that is to stop keeps its ports open, so that balancers drop it and find the last one's successor.
  # 0 means 5 for a ClusterIP Service, and otherwise 45.
  preStopSeconds: 0
  # For results that a gateway still holds when it stops while the matchmaker is down.
  storage: {size: 1Gi, className: ""}
  resources:
    requests: {cpu: 500m, memory: 384Mi}

house:
  enabled: true
  resources:
    requests: {cpu: 100m, memory: 128Mi}

runner:
  enabled: false
  # Built with HALL_RUNNER=yes. By default the hall's image.
  image: ""
  # An existing namespace at the privileged level, so that the hall's own can stay restricted. By default the hall's.
  namespace: ""
  replicas: 1
  # For programs, each of which has one to itself in a game. The pod requests one more, for the runner.
  cores: 2
  memory: 4Gi
  flags: []
