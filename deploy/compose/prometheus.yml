# For the Compose profile `monitoring`. See docs/operating/monitoring.md.
global:
  scrape_interval: 15s
  evaluation_interval: 15s
rule_files: [alerts.yaml]
scrape_configs:
  - job_name: gamehall
    static_configs:
      - targets: ["gateway:7400"]
        labels: {hall: compose}
