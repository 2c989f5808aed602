{{- if eq .Values.mode "side-car" }}
{{- $name := print .Release.Name "-token" }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}
  labels: {{- include "docket.labels" . | nindent 4 }}
data:
  # An upgrade keeps it, since a running application has it in its URLs.
  token: {{ lookup "v1" "Secret" .Release.Namespace $name | dig "data" "token" (randAlphaNum 32 | b64enc) | quote }}
{{- end }}
