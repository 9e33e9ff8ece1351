{{- define "gamehall.policy" -}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "gamehall.metadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "gamehall.selector" . | nindent 6 }}
{{- end -}}

{{- define "gamehall.peer" -}}
{{- $namespace := (include "gamehall.metadata" . | fromYaml).namespace -}}
- namespaceSelector:
    matchLabels: {kubernetes.io/metadata.name: {{ quote $namespace }}}
  podSelector:
    matchLabels:
      {{- include "gamehall.selector" . | nindent 6 }}
{{- end -}}

{{- if .Values.networkPolicy.enabled }}
{{ include "gamehall.policy" (list . "matchmaker") }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 7410}]
      from:
        {{- include "gamehall.peer" (list . "gateway") | nindent 8 }}
        {{- include "gamehall.peer" (list . "referee") | nindent 8 }}
{{ include "gamehall.policy" (list . "referee") }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 7411}]
      from:
        {{- include "gamehall.peer" (list . "gateway") | nindent 8 }}
{{ include "gamehall.policy" (list . "gateway") }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 7400}, {port: 7406}]
      from:
        {{- range list "matchmaker" "house" "runner" }}
        {{- include "gamehall.peer" (list $ .) | nindent 8 }}
        {{- end }}
    - ports:
        {{- range $port := include "gamehall.ports" . | fromYaml }}
        - port: {{ $port }}
        {{- if $.Values.service.proxyProtocol }}
        - port: {{ add $port 20 }}
        {{- end }}
        {{- end }}
      {{- with .Values.networkPolicy.clients }}
      from: {{ toJson . }}
      {{- end }}
{{ include "gamehall.policy" (list . "house") }}
  policyTypes: [Ingress]
{{- if .Values.runner.enabled }}
{{ include "gamehall.policy" (list . "runner") }}
  policyTypes: [Ingress, Egress]
  egress:
    - ports: [{port: 7400}, {port: 7406}]
      to:
        {{- include "gamehall.peer" (list . "gateway") | nindent 8 }}
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
      to: {{ toJson .Values.networkPolicy.nameServers }}
{{- end }}
{{- end }}
