{{- $service := .Values.service -}}
apiVersion: v1
kind: Service
metadata:
  {{- include "gamehall.metadata" (list . "clients") | nindent 2 }}
  annotations: {{ toJson $service.annotations }}
spec:
  type: {{ $service.type }}
  {{- if ne $service.type "ClusterIP" }}
  externalTrafficPolicy: {{ $service.externalTrafficPolicy }}
  {{- end }}
  {{- with $service.loadBalancerSourceRanges }}
  loadBalancerSourceRanges: {{ toJson . }}
  {{- end }}
  selector:
    {{- include "gamehall.selector" (list . "gateway") | nindent 4 }}
  ports:
    {{- range $protocol, $port := include "gamehall.ports" . | fromYaml }}
    {{- with get $service.ports $protocol }}
    - {name: {{ kebabcase $protocol }}, port: {{ . }}, targetPort: {{ add $port (ternary 20 0 $service.proxyProtocol) }}}
    {{- end }}
    {{- end }}
