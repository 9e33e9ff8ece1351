{{- if .Values.runner.enabled }}
{{- $role := list . "runner" }}
{{- $runner := .Values.runner -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "gamehall.metadata" $role | nindent 2 }}
spec:
  replicas: {{ $runner.replicas }}
  strategy:
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1} # There may be no spare node.
  selector:
    matchLabels:
      {{- include "gamehall.selector" $role | nindent 6 }}
  template:
    metadata:
      {{- include "gamehall.podMetadata" $role | nindent 6 }}
    spec:
      {{- include "gamehall.podBasics" $role | nindent 6 }}
      hostUsers: false # Its root is nobody on the node. Kubernetes unmasks /proc only for such a pod.
      {{- if not (hasKey $runner "affinity") }}
      affinity:
        podAntiAffinity:
          # Two on one node would give the same cores to their programs.
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels:
                  {{- include "gamehall.selector" $role | nindent 18 }}
      {{- end }}
      containers:
        - name: runner
          image: {{ $runner.image | default .Values.image | quote }}
          imagePullPolicy: {{ .Values.imagePullPolicy }}
          args:
            - supervise
            - runner
            - --host={{ include "gamehall.gatewayHost" . }}
            - --json-port=7406
            - --token-file=/secrets/runner-token
            - --work-dir=/work
            - --cores={{ $runner.cores }}
            {{- if .Values.tls.secret }}
            - --pin=/tls/tls.crt
            {{- end }}
            {{- range $runner.flags }}
            - {{ quote . }}
            {{- end }}
          env:
            {{- include "gamehall.probeFiles" . | nindent 12 }}
          resources:
            requests: {cpu: {{ add1 $runner.cores }}, memory: {{ quote $runner.memory }}}
            limits: {cpu: {{ add1 $runner.cores }}, memory: {{ quote $runner.memory }}}
          {{- include "gamehall.probes" $role | nindent 10 }}
          securityContext:
            # Root gives each program a user of its own.
            runAsUser: 0
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
              add: [CHOWN, DAC_OVERRIDE, FOWNER, KILL, SETFCAP, SETGID, SETUID]
            # Bubblewrap needs these to make namespaces.
            seccompProfile: {type: Unconfined}
            appArmorProfile: {type: Unconfined}
            procMount: Unmasked
          volumeMounts:
            - {name: secrets, mountPath: /secrets, readOnly: true}
            - {name: tmp, mountPath: /tmp}
            - {name: work, mountPath: /work}
            {{- if .Values.tls.secret }}
            - {name: tls, mountPath: /tls, readOnly: true}
            {{- end }}
      volumes:
        {{- include "gamehall.secretsVolume" (list . "runner-token") | nindent 8 }}
        - {name: tmp, emptyDir: {}}
        - {name: work, emptyDir: {}}
        {{- include "gamehall.certificateVolume" . | nindent 8 }}
{{- end }}
