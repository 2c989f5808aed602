{{- if eq .Values.mode "side-car" }}
{{- $port := int .Values.gateway.port }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name | quote }}
  labels: {{- include "docket.labels" . | nindent 4 }}
spec:
  replicas: 1
  # The evidence's volume attaches to one node at a time.
  strategy: {type: Recreate}
  selector:
    matchLabels: {{- include "docket.labels" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "docket.labels" . | nindent 8 }}
      annotations:
        checksum/policy: {{ sha256sum .Values.policy | quote }}
    spec:
      {{- include "docket.pod" . | nindent 6 }}
      initContainers:
        - name: gateway
          image: {{ .Values.image | default (print "docket:" .Chart.AppVersion) | quote }}
          restartPolicy: Always
          command: [tini, --, docket]
          args:
            - serve
            - --resume
            - --on-breach=deny
            - --port={{ $port }}
            {{- include "docket.flags" . | nindent 12 }}
          env:
            {{- include "docket.environment" . | nindent 12 }}
            {{- include "docket.token" . | nindent 12 }}
          startupProbe:
            {{- include "docket.probe" (dict "port" $port "path" "healthz") | nindent 12 }}
            periodSeconds: 1
            failureThreshold: 120
          livenessProbe:
            {{- include "docket.probe" (dict "port" $port "path" "healthz") | nindent 12 }}
          readinessProbe:
            {{- include "docket.probe" (dict "port" $port "path" "readyz") | nindent 12 }}
          resources: {{ toJson .Values.gateway.resources }}
          securityContext:
            readOnlyRootFilesystem: true
            {{- include "docket.unprivileged" . | nindent 12 }}
          volumeMounts: {{- include "docket.mounts" . | nindent 12 }}
      containers:
        - {{ include "docket.agent" . | nindent 10 | trim }}
          {{- with .Values.agent.command }}
          command: {{- include "docket.words" . | indent 12 }}
          {{- end }}
          env:
            {{- include "docket.token" . | nindent 12 }}
            - name: DOCKET_PROXY_URL
              value: http://127.0.0.1:{{ $port }}/$(DOCKET_TOKEN)/
            - name: OPENAI_BASE_URL
              value: http://127.0.0.1:{{ $port }}/$(DOCKET_TOKEN)/openai/v1
            - name: ANTHROPIC_BASE_URL
              value: http://127.0.0.1:{{ $port }}/$(DOCKET_TOKEN)/anthropic
{{- end }}
