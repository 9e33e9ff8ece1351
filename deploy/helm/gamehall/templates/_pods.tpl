{{/* What the pods of every role have in common. Each template takes (list $ "referee"). */}}

{{- define "gamehall.podMetadata" -}}
{{- $ := first . -}}
{{- $role := last . -}}
labels:
  {{- include "gamehall.selector" . | nindent 2 }}
annotations:
  {{- if ne $role "runner" }}
  # A node reads its settings only when it starts.
  checksum/settings: {{ include "gamehall.settings" $ | sha256sum | quote }}
  {{- end }}
  {{- with (get $.Values $role).podAnnotations }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- end -}}

{{- define "gamehall.podBasics" -}}
{{- $ := first . -}}
automountServiceAccountToken: false
# They would be variables that begin with GAMEHALL_, which the hall takes for settings.
enableServiceLinks: false
# So that the pause container reaps orphaned processes.
shareProcessNamespace: true
{{- with $.Values.imagePullSecrets }}
imagePullSecrets: {{ toJson . }}
{{- end }}
{{- with pick (get $.Values (last .)) "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
{{ toYaml . }}
{{- end }}
{{- end -}}

{{- define "gamehall.preStopSeconds" -}}
{{- .Values.gateway.preStopSeconds | default (ternary 5 45 (eq .Values.service.type "ClusterIP")) -}}
{{- end -}}

{{/* For every role but the runners. */}}
{{- define "gamehall.restrictedPod" -}}
{{- $settings := include "gamehall.settings" (first .) | fromJson -}}
{{- $seconds := dict "bus.drain_s" 10 "bus.hang_s" 20 "gateway.finish_s" 30 -}}
{{- range $key, $value := pick $settings "bus.drain_s" "bus.hang_s" "gateway.finish_s" -}}
  {{- $_ := set $seconds $key ($value | ceil | int) -}}
{{- end -}}
{{- $finish := ternary (add (include "gamehall.preStopSeconds" (first .)) (get $seconds "gateway.finish_s")) 0 (eq (last .) "gateway") -}}
{{ include "gamehall.podBasics" . }}
# By then the node has given up by itself.
terminationGracePeriodSeconds: {{ add $finish (get $seconds "bus.drain_s") (mul 2 (get $seconds "bus.hang_s")) 10 }}
securityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}
{{- end -}}

{{- define "gamehall.restrictedContainer" -}}
{{- $ := first . -}}
name: {{ last . }}
image: {{ required "set image to your build of the Dockerfile, such as registry.example.org/gamehall:1" $.Values.image | quote }}
imagePullPolicy: {{ $.Values.imagePullPolicy }}
envFrom:
  - configMapRef: {name: {{ include "gamehall.name" (list $ "settings") }}}
resources: {{ toJson (get $.Values (last .)).resources }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{ include "gamehall.probes" . }}
{{- end -}}

{{- define "gamehall.probeFiles" -}}
- {name: GAMEHALL_ALIVE_FILE, value: /tmp/alive}
- {name: GAMEHALL_HEALTH_FILE, value: /tmp/health}
{{- end -}}

{{/*
Every second a node's event loop touches /tmp/alive, and while it is linked to the hall also /tmp/health.
A gateway stays ready through a restart of the matchmaker, since some balancers cut a target's connections when it is not.
*/}}
{{- define "gamehall.probes" -}}
startupProbe:
  {{- include "gamehall.fileIsFresh" (list "health" 5) | nindent 2 }}
  periodSeconds: 2
  failureThreshold: 300
readinessProbe:
  {{- include "gamehall.fileIsFresh" (list "health" (ternary 120 10 (eq (last .) "gateway"))) | nindent 2 }}
  periodSeconds: 5
  failureThreshold: 2
livenessProbe:
  {{- include "gamehall.fileIsFresh" (list "alive" 10) | nindent 2 }}
  periodSeconds: 10
  failureThreshold: 6
{{- end -}}

{{- define "gamehall.fileIsFresh" -}}
exec:
  command: [sh, -c, 'find /tmp/{{ first . }} -newermt "{{ last . }} seconds ago" | grep -q .']
timeoutSeconds: 5
{{- end -}}

{{/* The role's pods go to different nodes and zones where they can. Referees and gateways also avoid each other. */}}
{{- define "gamehall.spread" -}}
{{- $ := first . -}}
topologySpreadConstraints:
  {{- $selector := include "gamehall.selector" . }}
  {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
  - topologyKey: {{ . }}
    maxSkew: 1
    whenUnsatisfiable: ScheduleAnyway
    labelSelector:
      matchLabels:
        {{- $selector | nindent 8 }}
  {{- end }}
{{- if not (hasKey (get $.Values (last .)) "affinity") }}
affinity:
  podAntiAffinity:
    preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 50
        podAffinityTerm:
          topologyKey: kubernetes.io/hostname
          labelSelector:
            matchLabels:
              {{- include "gamehall.selector" (list $ (ternary "gateway" "referee" (eq (last .) "referee"))) | nindent 14 }}
{{- end }}
{{- end -}}

{{/* A volume with only these keys of the hall's Secret. Takes (list $ "secret" …). */}}
{{- define "gamehall.secretsVolume" -}}
- name: secrets
  secret:
    secretName: {{ include "gamehall.secretName" (first .) }}
    defaultMode: 288 # 0440
    items:
      {{- range rest . }}
      - {key: {{ . }}, path: {{ . }}}
      {{- end }}
{{- end -}}

{{/* Takes a role's `storage`. */}}
{{- define "gamehall.dataClaim" -}}
- metadata: {name: data}
  spec:
    accessModes: [ReadWriteOnce]
    {{- with .className }}
    storageClassName: {{ quote . }}
    {{- end }}
    resources:
      requests: {storage: {{ quote .size }}}
{{- end -}}

{{/* The hall's certificate without its key, for the clients that trust only that one. */}}
{{- define "gamehall.certificateVolume" -}}
{{- with .Values.tls.secret -}}
- name: tls
  secret:
    secretName: {{ quote . }}
    items: [{key: tls.crt, path: tls.crt}]
{{- end -}}
{{- end -}}
