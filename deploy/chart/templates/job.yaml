{{- if eq .Values.mode "job" }}
{{- if not .Values.agent.command }}{{ fail "set agent.command to what the job runs" }}{{ end }}
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ .Release.Name | quote }}
  labels: {{- include "docket.labels" . | nindent 4 }}
spec:
  # A second attempt would be a new run, with its caps unspent.
  backoffLimit: 0
  template:
    metadata:
      labels: {{- include "docket.labels" . | nindent 8 }}
    spec:
      restartPolicy: Never
      {{- include "docket.pod" . | nindent 6 }}
      containers:
        - {{ include "docket.agent" . | nindent 10 | trim }}
          command: [tini, --, docket]
          args:
            - run
            {{- include "docket.flags" . | nindent 12 }}
            - --
            {{- include "docket.words" .Values.agent.command | indent 12 }}
          env: {{- include "docket.environment" . | nindent 12 }}
          volumeMounts: {{- include "docket.mounts" . | nindent 12 }}
{{- end }}
