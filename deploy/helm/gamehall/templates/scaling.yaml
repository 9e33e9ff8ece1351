{{- range $name, $kind := dict "referee" "Deployment" "gateway" "StatefulSet" }}
{{- $role := list $ $name }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "gamehall.metadata" $role | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      {{- include "gamehall.selector" $role | nindent 6 }}
{{- with (get $.Values $name).autoscaling }}
{{- if .enabled }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  {{- include "gamehall.metadata" $role | nindent 2 }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: {{ $kind }}, name: {{ include "gamehall.name" $role }}}
  minReplicas: {{ .minReplicas }}
  maxReplicas: {{ .maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: {{ .cpuPercent }}}
  behavior:
    scaleDown: # Slowly, since each stop moves games or ends connections.
      stabilizationWindowSeconds: 900
      policies:
        - {type: Pods, value: 1, periodSeconds: 300}
{{- end }}
{{- end }}
{{- end }}
