{{- define "docket.labels" -}}
app.kubernetes.io/name: docket
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* The user's words as list items. Kubernetes would expand $(NAME) in them, and $$ stands for $. */}}
{{- define "docket.words" -}}
{{- range . }}
- {{ replace "$" "$$" . | toJson }}
{{- end }}
{{- end }}

{{- define "docket.flags" -}}
- --policy=/etc/docket/policy.toml
- --docket-dir=/evidence/$(POD_NAME)
{{- include "docket.words" .Values.flags }}
{{- end }}

{{- define "docket.environment" -}}
- name: HOME
  value: /home/docket
- name: POD_NAME
  valueFrom:
    fieldRef: {fieldPath: metadata.name}
{{- with .Values.poolSecret }}
- name: DOCKET_POOL_PASSWORD
  valueFrom:
    secretKeyRef: {name: {{ quote . }}, key: password}
{{- end }}
{{- end }}

{{- define "docket.token" -}}
- name: DOCKET_TOKEN
  valueFrom:
    secretKeyRef: {name: {{ .Release.Name }}-token, key: token}
{{- end }}

{{- define "docket.mounts" -}}
- {name: policy, mountPath: /etc/docket, readOnly: true}
- {name: evidence, mountPath: /evidence}
- {name: scratch, mountPath: /tmp, subPath: tmp}
- {name: scratch, mountPath: /home/docket, subPath: home}
{{- end }}

{{- define "docket.unprivileged" -}}
allowPrivilegeEscalation: false
capabilities: {drop: [ALL]}
{{- end }}

{{- define "docket.agent" -}}
name: agent
image: {{ required "set agent.image to your agent's image" .Values.agent.image | quote }}
resources: {{ toJson .Values.agent.resources }}
securityContext:
  {{- include "docket.unprivileged" . | nindent 2 }}
{{- with .Values.agent.secret }}
envFrom:
  - secretRef: {name: {{ quote . }}}
{{- end }}
{{- end }}

{{- define "docket.pod" -}}
automountServiceAccountToken: false
# A Service named docket would otherwise put DOCKET_ variables of its own in the pod.
enableServiceLinks: false
terminationGracePeriodSeconds: {{ int .Values.terminationGracePeriodSeconds }}
securityContext:
  runAsNonRoot: true
  runAsUser: {{ int .Values.agent.user }}
  fsGroup: 10001
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}
volumes:
  - name: policy
    configMap: {name: {{ .Release.Name }}-policy}
  - name: evidence
    persistentVolumeClaim:
      claimName: {{ .Values.evidence.existingClaim | default (print .Release.Name "-evidence") | quote }}
  - name: scratch
    emptyDir: {}
{{- end }}

{{/* The kubelet's own HTTP probes go to the pod's address, on which the gateway does not listen. */}}
{{- define "docket.probe" -}}
exec:
  command: [curl, -fsS, --noproxy, "*", "http://127.0.0.1:{{ int .port }}/docket/{{ .path }}"]
timeoutSeconds: 5
{{- end }}
