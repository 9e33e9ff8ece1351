apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "gamehall.metadata" (list . "settings") | nindent 2 }}
data:
  {{- range $key, $value := include "gamehall.settings" . | fromJson }}
  {{ print "GAMEHALL_" $key | upper | replace "." "__" | toJson }}: {{ ternary $value (toJson $value) (kindIs "string" $value) | toJson }}
  {{- end }}
