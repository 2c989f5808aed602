apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-policy
  labels: {{- include "docket.labels" . | nindent 4 }}
data:
  policy.toml: {{ toJson .Values.policy }}
