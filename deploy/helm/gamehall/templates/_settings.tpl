{{/* Writes nested settings into `into`, by their dotted keys. Takes (dict "tree" … "prefix" "" "into" (dict)). */}}
{{- define "gamehall.flatten" -}}
{{- range $name, $value := .tree -}}
  {{- $key := print $.prefix $name -}}
  {{- if and (kindIs "map" $value) (ne $key "first_tournament") -}}
    {{- include "gamehall.flatten" (dict "tree" $value "prefix" (print $key ".") "into" $.into) -}}
  {{- else if not (kindIs "invalid" $value) -}}
    {{- $_ := set $.into $key $value -}}
  {{- end -}}
{{- end -}}
{{- end -}}

{{/* The operator's settings and the chart's own, as a JSON object with dotted keys. */}}
{{- define "gamehall.settings" -}}
{{- $settings := dict -}}
{{- include "gamehall.flatten" (dict "tree" .Values.settings "prefix" "" "into" $settings) -}}

{{- $own := dict
  "host" "0.0.0.0" "web_host" "" "loopback_only" list "base_port" 7400 "data_dir" "/data/hall" "record.spool_dir" ""
  "bus.host" "0.0.0.0" "bus.advertise" "" "bus.referee_port" 7411 "bus.secret_file" "/secrets/secret"
  "bus.matchmaker" (printf "%s:7410" (include "gamehall.name" (list . "matchmaker")))
  "access.metrics_token_file" "/secrets/metrics-token" "runners.token_file" "/secrets/runner-token"
  "gateway.own_referee" false "proxy.base_port" (ternary 7420 0 .Values.service.proxyProtocol)
  "tls.certificate_file" (ternary "" "/tls/tls.crt" (empty .Values.tls.secret))
  "tls.key_file" (ternary "" "/tls/tls.key" (empty .Values.tls.secret))
-}}
{{- range $protocol, $port := .Values.service.ports -}}
  {{- $_ := set $own (print "published_ports." $protocol) $port -}}
{{- end -}}
{{- range $key, $value := $settings -}}
  {{- if hasKey $own $key -}}
    {{- fail (printf "settings.%s: the chart sets this itself" $key) -}}
  {{- else if eq $key "record.url" -}}
    {{- fail "settings.record.url: it holds a password, so put it in a Secret, and name that in postgresql.secret" -}}
  {{- else if and (kindIs "float64" $value) (ge (float64 $value) 9007199254740992.0) -}}
    {{- fail (printf "settings.%s: Helm would round so large a number, so put it in quotes" $key) -}}
  {{- else if hasPrefix "ports." $key -}}
    {{- /* YAML reads a bare `off` as false. */ -}}
    {{- if not (has (toString $value) (list "off" "false")) -}}
      {{- fail (printf "settings.%s can only be off; to change its number, use service.ports" $key) -}}
    {{- end -}}
    {{- $_ := set $settings $key "off" -}}
  {{- end -}}
{{- end -}}
{{- if and .Values.service.proxyProtocol (not (get $settings "proxy.trusted")) -}}
  {{- fail "service.proxyProtocol needs the balancer's addresses in settings.proxy.trusted" -}}
{{- end -}}
{{- with .Values.service -}}
  {{- $hidesClients := and (ne .type "ClusterIP") (eq .externalTrafficPolicy "Cluster") (not .proxyProtocol) -}}
  {{- if and $hidesClients .ports.web (get $settings "proxy.trusted") -}}
    {{- fail "with externalTrafficPolicy Cluster, a visitor comes from a node's address and could pass for a proxy in settings.proxy.trusted: set service.ports.web to 0" -}}
  {{- end -}}
{{- end -}}
{{- $_ := set $settings "runners.local" false -}}

{{- $names := list .Values.ingress.host -}}
{{- range $service := list "gateway" "clients" -}}
  {{- range $domain := list "" ".%s" ".%s.svc" ".%s.svc.cluster.local" -}}
    {{- $names = append $names (print (include "gamehall.name" (list $ $service)) (replace "%s" $.Release.Namespace $domain)) -}}
  {{- end -}}
{{- end -}}
{{- $given := get $settings "web.names" | default list -}}
{{- if not (kindIs "slice" $given) -}}
  {{- fail "settings.web.names must be a list" -}}
{{- end -}}
{{- $_ := set $settings "web.names" (concat $given $names | compact | uniq) -}}
{{- range $key, $value := $own -}}
  {{- if $value -}}
    {{- $_ := set $settings $key $value -}}
  {{- end -}}
{{- end -}}
{{- toJson $settings -}}
{{- end -}}
