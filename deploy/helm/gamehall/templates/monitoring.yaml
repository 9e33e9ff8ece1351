{{- $hall := printf "%s/%s" .Release.Namespace .Release.Name }}
{{- if .Values.monitoring.prometheusOperator }}
{{- $metadata := include "gamehall.metadata" (list . "monitoring") | fromYaml }}
{{- $_ := merge $metadata.labels .Values.monitoring.labels }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {{ toJson $metadata }}
spec:
  selector:
    matchLabels:
      {{- include "gamehall.selector" (list . "gateway") | nindent 6 }}
  endpoints:
    - port: web
      interval: 15s
      authorization:
        credentials: {name: {{ include "gamehall.secretName" . }}, key: metrics-token}
      {{- if .Values.tls.secret }}
      scheme: https
      tlsConfig:
        serverName: {{ required "Prometheus needs a name of the certificate in tls.serverName" .Values.tls.serverName | quote }}
      {{- end }}
      relabelings:
        - {action: replace, targetLabel: job, replacement: gamehall}
        - {action: replace, targetLabel: hall, replacement: {{ quote $hall }}}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{ toJson $metadata }}
spec:
  {{- /* Only for this hall, or two in one cluster would each raise the other's alerts. */}}
  {{- .Files.Get "monitoring/alerts.yaml" | replace `job="gamehall"` (printf `job="gamehall", hall=%q` $hall) | nindent 2 }}
{{- end }}
{{- if .Values.monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "gamehall.metadata" (list . "dashboard") | nindent 2 }}
    grafana_dashboard: "1"
data:
  gamehall.json: {{ .Files.Get "monitoring/dashboard.json" | toJson }}
{{- end }}
