{{/* A template that concerns one role takes (list $ "referee"). */}}

{{/* Short enough for the longest role's name, and for the hash that Kubernetes adds in a StatefulSet's labels. */}}
{{- define "gamehall.prefix" -}}
{{- ternary .Release.Name (printf "%s-gamehall" .Release.Name) (contains "gamehall" .Release.Name) | trunc 41 | trimSuffix "-" -}}
{{- end -}}

{{- define "gamehall.name" -}}
{{- include "gamehall.prefix" (first .) }}-{{ last . -}}
{{- end -}}

{{- define "gamehall.secretName" -}}
{{- .Values.existingSecret | default (include "gamehall.name" (list . "secrets")) -}}
{{- end -}}

{{- define "gamehall.runnerNamespace" -}}
{{- .Values.runner.namespace | default .Release.Namespace -}}
{{- end -}}

{{- define "gamehall.gatewayHost" -}}
{{- include "gamehall.name" (list . "gateway") }}.{{ .Release.Namespace }}.svc
{{- end -}}

{{- define "gamehall.selector" -}}
app.kubernetes.io/name: gamehall
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end -}}

{{- define "gamehall.metadata" -}}
{{- $ := first . -}}
name: {{ include "gamehall.name" . }}
namespace: {{ ternary (include "gamehall.runnerNamespace" $) $.Release.Namespace (eq (last .) "runner") | quote }}
labels:
  {{- include "gamehall.selector" . | nindent 2 }}
  app.kubernetes.io/managed-by: {{ $.Release.Service }}
{{- end -}}

{{/* The containers' ports. Each has a second, 20 higher, for the PROXY protocol. */}}
{{- define "gamehall.ports" -}}
{web: 7400, corral: 7401, text: 7402, chess: 7403, go: 7404, battle: 7405, json_lines: 7406}
{{- end -}}
