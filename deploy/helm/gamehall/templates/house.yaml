{{- if .Values.house.enabled }}
{{- $role := list . "house" -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "gamehall.metadata" $role | nindent 2 }}
spec:
  replicas: 1
  selector:
    matchLabels:
      {{- include "gamehall.selector" $role | nindent 6 }}
  template:
    metadata:
      {{- include "gamehall.podMetadata" $role | nindent 6 }}
    spec:
      {{- include "gamehall.restrictedPod" $role | nindent 6 }}
      containers:
        - args: [supervise, house, --gateway, {{ include "gamehall.name" (list . "gateway") }}]
          {{- include "gamehall.restrictedContainer" $role | nindent 10 }}
          env:
            {{- include "gamehall.probeFiles" . | nindent 12 }}
          volumeMounts:
            - {name: secrets, mountPath: /secrets, readOnly: true}
            - {name: tmp, mountPath: /tmp}
            {{- if .Values.tls.secret }}
            - {name: tls, mountPath: /tls, readOnly: true}
            {{- end }}
      volumes:
        {{- include "gamehall.secretsVolume" (list . "secret") | nindent 8 }}
        - {name: tmp, emptyDir: {}}
        {{- include "gamehall.certificateVolume" . | nindent 8 }}
{{- end }}
