apiVersion: v2
name: docket
description: An agent under Docket, as a Job or as a service with the gateway for a side-car
version: 0.2.0
appVersion: 0.2.0
# A side-car that starts before its application and stops after it needs 1.29.
kubeVersion: ">=1.29.0-0"
