apiVersion: 1
providers:
  - {name: Gamehall, type: file, options: {path: /etc/grafana/dashboards}}
