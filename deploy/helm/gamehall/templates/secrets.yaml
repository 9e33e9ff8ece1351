{{- $name := include "gamehall.secretName" . }}
{{- $data := (lookup "v1" "Secret" .Release.Namespace $name).data | default dict }}
{{- if not .Values.existingSecret }}
{{- range list "secret" "metrics-token" "runner-token" }}
  {{- $_ := set $data . (get $data . | default (randAlphaNum 48 | b64enc)) }}
{{- end }}
apiVersion: v1
kind: Secret
metadata:
  {{- include "gamehall.metadata" (list . "secrets") | nindent 2 }}
  annotations:
    helm.sh/resource-policy: keep # As the volumes are.
data:
  {{- toYaml $data | nindent 2 }}
{{- if and .Values.runner.enabled (ne (include "gamehall.runnerNamespace" .) .Release.Namespace) }}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}
  namespace: {{ include "gamehall.runnerNamespace" . | quote }}
data:
  {{- pick $data "runner-token" | toYaml | nindent 2 }}
{{- end }}
{{- end }}
