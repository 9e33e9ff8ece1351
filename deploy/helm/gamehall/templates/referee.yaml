{{- $role := list . "referee" -}}
# A referee needs no lasting volume, since the gateways hold every result that a player has been told.
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "gamehall.metadata" $role | nindent 2 }}
spec:
  {{- if not .Values.referee.autoscaling.enabled }}
  replicas: {{ .Values.referee.replicas }}
  {{- end }}
  minReadySeconds: 2 # For the gateways to dial it.
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels:
      {{- include "gamehall.selector" $role | nindent 6 }}
  template:
    metadata:
      {{- include "gamehall.podMetadata" $role | nindent 6 }}
    spec:
      {{- include "gamehall.restrictedPod" $role | nindent 6 }}
      {{- include "gamehall.spread" $role | nindent 6 }}
      containers:
        - args: [supervise, referee]
          {{- include "gamehall.restrictedContainer" $role | nindent 10 }}
          ports:
            - {name: bus, containerPort: 7411}
          env:
            {{- include "gamehall.probeFiles" . | nindent 12 }}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: secrets, mountPath: /secrets, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        {{- include "gamehall.secretsVolume" (list . "secret") | nindent 8 }}
        - {name: data, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
