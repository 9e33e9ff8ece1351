{{- $role := list . "gateway" -}}
# For the house, the runners, the Ingress and Prometheus. It is never public, and never takes the PROXY protocol.
apiVersion: v1
kind: Service
metadata:
  {{- include "gamehall.metadata" $role | nindent 2 }}
spec:
  selector:
    {{- include "gamehall.selector" $role | nindent 4 }}
  ports:
    - {name: web, port: 7400, appProtocol: http{{ if .Values.tls.secret }}s{{ end }}}
    - {name: json-lines, port: 7406}
---
# A StatefulSet, so that results which a gateway had to leave on its volume are passed on by its successor.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "gamehall.metadata" $role | nindent 2 }}
spec:
  {{- if not .Values.gateway.autoscaling.enabled }}
  replicas: {{ .Values.gateway.replicas }}
  {{- end }}
  serviceName: {{ include "gamehall.name" $role }}
  podManagementPolicy: Parallel # An upgrade still replaces one at a time.
  selector:
    matchLabels:
      {{- include "gamehall.selector" $role | nindent 6 }}
  volumeClaimTemplates:
    {{- include "gamehall.dataClaim" .Values.gateway.storage | nindent 4 }}
  template:
    metadata:
      {{- include "gamehall.podMetadata" $role | nindent 6 }}
    spec:
      {{- include "gamehall.restrictedPod" $role | nindent 6 }}
      {{- include "gamehall.spread" $role | nindent 6 }}
      containers:
        - args: [supervise, gateway]
          {{- include "gamehall.restrictedContainer" $role | nindent 10 }}
          ports:
            {{- range $protocol, $port := include "gamehall.ports" . | fromYaml }}
            - {name: {{ kebabcase $protocol }}, containerPort: {{ $port }}}
            {{- end }}
          env:
            {{- include "gamehall.probeFiles" . | nindent 12 }}
          lifecycle:
            preStop:
              exec: {command: [sleep, {{ include "gamehall.preStopSeconds" . | quote }}]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: secrets, mountPath: /secrets, readOnly: true}
            - {name: tmp, mountPath: /tmp}
            {{- if .Values.tls.secret }}
            - {name: tls, mountPath: /tls, readOnly: true}
            {{- end }}
      volumes:
        {{- include "gamehall.secretsVolume" (list . "secret" "metrics-token") | nindent 8 }}
        - {name: tmp, emptyDir: {}}
        {{- with .Values.tls.secret }}
        - name: tls
          secret: {secretName: {{ quote . }}, defaultMode: 288} # 0440
        {{- end }}
