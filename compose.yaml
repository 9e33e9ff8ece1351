# A hall in containers: `docker compose up`. See docs/operating/deployment.md.

x-container: &container
  image: ${HALL_IMAGE:-gamehall:local}
  pull_policy: never
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  ulimits:
    nofile: 16384
  logging: &logging
    driver: json-file
    options: {max-size: 10m, max-file: "3"}

x-healthcheck: &healthcheck
  # A node's event loop touches this file every second while it is linked to the hall.
  test: find "$$GAMEHALL_HEALTH_FILE" -newermt "5 seconds ago" | grep -q .
  interval: 4s
  retries: 2
  start_period: 180s

x-node: &node
  <<: *container
  restart: unless-stopped
  stop_grace_period: 90s # Above gateway.finish_s, bus.drain_s and twice bus.hang_s, by when a node has given up by itself.
  env_file:
    - {path: "${HALL_ENV_FILE:-gamehall.env}", required: false}
  environment:
    # Behind a published port, a client's address may be that of Docker's proxy.
    GAMEHALL_BATTLE_WIRE__DIAL_BACK: "false"
    GAMEHALL_BUS__HOST: 0.0.0.0
    GAMEHALL_BUS__MATCHMAKER: matchmaker:7410
    GAMEHALL_BUS__SECRET_FILE: /secret/secret
    GAMEHALL_GATEWAY__SHARED_PORTS: /ports/socket
    GAMEHALL_HEALTH_FILE: /tmp/health
    GAMEHALL_PUBLISHED__HOST: ${HALL_ADDRESS:-127.0.0.1}
    GAMEHALL_PUBLISHED__WEB_HOST: ${HALL_WEB_ADDRESS:-}
    GAMEHALL_PUBLISHED_PORTS__WEB: ${HALL_WEB_PORT:-7400}
    GAMEHALL_PUBLISHED_PORTS__CORRAL: ${HALL_CORRAL_PORT:-7401}
    GAMEHALL_PUBLISHED_PORTS__TEXT: ${HALL_TEXT_PORT:-7402}
    GAMEHALL_PUBLISHED_PORTS__CHESS: ${HALL_CHESS_PORT:-7403}
    GAMEHALL_PUBLISHED_PORTS__GO: ${HALL_GO_PORT:-7404}
    GAMEHALL_PUBLISHED_PORTS__BATTLE: ${HALL_BATTLE_PORT:-7405}
    GAMEHALL_PUBLISHED_PORTS__JSON_LINES: ${HALL_JSON_LINES_PORT:-7406}
    GAMEHALL_RECORD__SPOOL_DIR: /spool
    GAMEHALL_RUNNERS__LOCAL: "false"
    GAMEHALL_RUNNERS__TOKEN_FILE: /runners/token
    # For the operator's commands.
    HALL_HOST: gateway
    HALL_SITE: ${HALL_SITE:-http://127.0.0.1:${HALL_WEB_PORT:-7400}}
  volumes: ["secret:/secret:ro", "spool:/spool"]
  healthcheck: *healthcheck

x-monitor: &monitor
  profiles: [monitoring]
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: *logging

services:
  matchmaker:
    <<: *node
    # The other services run the image that this one builds.
    build:
      context: .
      args: [BASE_IMAGE, HALL_EXTRAS, HALL_GAMES, "HALL_RUNNER=${HALL_RUNNERS:+yes}", HALL_TOOLCHAINS]
    command: [supervise, matchmaker]
    volumes: ["secret:/secret", "data:/data", "spool:/spool", "runner-token:/runners"]
    # Compose replaces containers in this order. `ports` first waits for the gateways, whose games need the others.
    depends_on: [ports]

  referee:
    <<: *node
    command: [supervise, referee]
    scale: 2
    # Nodes start in any order. Compose stops them in the reverse of this one, which lets games end cleanly.
    depends_on: [matchmaker]

  gateway:
    <<: *node
    command: [supervise, gateway]
    volumes: ["secret:/secret:ro", "spool:/spool", "ports:/ports:ro"]
    depends_on: [referee, house]
    networks: [default, runners]

  # Docker publishes a port for only one container. This one opens the ports, and passes the sockets to every gateway.
  ports:
    <<: *node
    command: [ports]
    volumes: ["ports:/ports"]
    ports:
      - ${HALL_WEB_ADDRESS:-${HALL_ADDRESS:-127.0.0.1}}:${HALL_WEB_PORT:-7400}:7400
      - ${HALL_ADDRESS:-127.0.0.1}:${HALL_CORRAL_PORT:-7401}:7401
      - ${HALL_ADDRESS:-127.0.0.1}:${HALL_TEXT_PORT:-7402}:7402
      - ${HALL_ADDRESS:-127.0.0.1}:${HALL_CHESS_PORT:-7403}:7403
      - ${HALL_ADDRESS:-127.0.0.1}:${HALL_GO_PORT:-7404}:7404
      - ${HALL_ADDRESS:-127.0.0.1}:${HALL_BATTLE_PORT:-7405}:7405
      - ${HALL_ADDRESS:-127.0.0.1}:${HALL_JSON_LINES_PORT:-7406}:7406

  house:
    <<: *node
    command: [supervise, house, --gateway, gateway]
    volumes: ["secret:/secret:ro"]
    depends_on: [ports]

  # Not under a profile, since a plain `down` would then leave it running.
  runner:
    <<: *container
    scale: ${HALL_RUNNERS:-0}
    restart: unless-stopped
    command: >-
      supervise runner --host gateway --json-port 7406 --token-file /runners/token --work-dir /work
      ${HALL_RUNNER_FLAGS:-}
    environment: {GAMEHALL_HEALTH_FILE: /tmp/health}
    volumes: ["runner-token:/runners:ro", "runner-work:/work"]
    networks: [runners]
    depends_on: [gateway]
    healthcheck: *healthcheck
    cpu_shares: 128
    # Root gives each program a user of its own. As user 10001, one could use up what the kernel allows the hall's user.
    user: "0"
    cap_add: [CHOWN, DAC_OVERRIDE, FOWNER, KILL, SETFCAP, SETGID, SETUID]
    # Bubblewrap needs these to make namespaces. Give them to no other container.
    security_opt: ["no-new-privileges:true", seccomp=unconfined, apparmor=unconfined, systempaths=unconfined]

  load:
    <<: *container
    profiles: [load]
    # It depends on nothing, since `run` would bring what it depends on back to this file's scale.
    entrypoint: [gamehall, load, --host, gateway]

  prometheus:
    <<: *monitor
    image: ${HALL_PROMETHEUS_IMAGE:-prom/prometheus:v3.5.0}
    ports: ["${HALL_MONITORING_ADDRESS:-127.0.0.1}:${HALL_PROMETHEUS_PORT:-9090}:9090"]
    volumes:
      - ./deploy/compose/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./deploy/helm/gamehall/monitoring/alerts.yaml:/etc/prometheus/alerts.yaml:ro
      - prometheus:/prometheus

  grafana:
    <<: *monitor
    image: ${HALL_GRAFANA_IMAGE:-grafana/grafana:12.1.0}
    ports: ["${HALL_MONITORING_ADDRESS:-127.0.0.1}:${HALL_GRAFANA_PORT:-3000}:3000"]
    environment:
      # Whoever reaches it can look, and nobody can change anything. So there is no default password.
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/gamehall.json
    volumes:
      - ./deploy/compose/grafana-datasource.yaml:/etc/grafana/provisioning/datasources/gamehall.yaml:ro
      - ./deploy/compose/grafana-dashboards.yaml:/etc/grafana/provisioning/dashboards/gamehall.yaml:ro
      - ./deploy/helm/gamehall/monitoring/dashboard.json:/etc/grafana/dashboards/gamehall.json:ro

networks:
  runners:
    internal: true
    driver_opts: {com.docker.network.bridge.inhibit_ipv4: "true"} # The host has no address on it.

volumes:
  data:
  ports:
  prometheus:
  runner-token:
  runner-work:
  secret:
  spool:
