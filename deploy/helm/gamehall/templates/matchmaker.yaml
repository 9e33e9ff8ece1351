{{- $role := list . "matchmaker" -}}
apiVersion: v1
kind: Service
metadata:
  {{- include "gamehall.metadata" $role | nindent 2 }}
spec:
  publishNotReadyAddresses: true # The other nodes are back as soon as it listens.
  selector:
    {{- include "gamehall.selector" $role | nindent 4 }}
  ports:
    - {name: bus, port: 7410}
---
# A StatefulSet, since there must never be two. It has no disruption budget, which would block every drain of its node.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "gamehall.metadata" $role | nindent 2 }}
spec:
  replicas: 1
  serviceName: {{ include "gamehall.name" $role }}
  podManagementPolicy: Parallel # Or a pod that cannot start would hold up the upgrade that mends it.
  selector:
    matchLabels:
      {{- include "gamehall.selector" $role | nindent 6 }}
  volumeClaimTemplates:
    {{- include "gamehall.dataClaim" .Values.matchmaker.storage | nindent 4 }}
  template:
    metadata:
      {{- include "gamehall.podMetadata" $role | nindent 6 }}
    spec:
      {{- include "gamehall.restrictedPod" $role | nindent 6 }}
      containers:
        - args: [supervise, matchmaker]
          {{- include "gamehall.restrictedContainer" $role | nindent 10 }}
          ports:
            - {name: bus, containerPort: 7410}
          env:
            {{- include "gamehall.probeFiles" . | nindent 12 }}
            # For the operator's commands.
            - {name: HALL_HOST, value: {{ include "gamehall.name" (list . "gateway") }}}
            {{- if .Values.ingress.enabled }}
            - {name: HALL_SITE, value: "http{{ if .Values.ingress.tlsSecret }}s{{ end }}://{{ .Values.ingress.host }}"}
            {{- end }}
            {{- with .Values.postgresql }}
            {{- if .secret }}
            - name: GAMEHALL_RECORD__URL
              valueFrom:
                secretKeyRef: {name: {{ quote .secret }}, key: {{ quote .key }}}
            {{- end }}
            {{- end }}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: secrets, mountPath: /secrets, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        {{- include "gamehall.secretsVolume" (list . "secret" "runner-token") | nindent 8 }}
        - {name: tmp, emptyDir: {}}
