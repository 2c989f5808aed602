# job: `docket run` supervises one command. side-car: `docket serve` runs beside a service.
mode: job

# The image that deploy/Dockerfile builds. Only the side-car uses it. Default: docket:APP_VERSION.
image: ""

agent:
  # For a job, an image built FROM Docket's. For a side-car, any.
  image: ""
  # Required for a job. For a side-car it replaces the image's entry point.
  command: []
  # A Secret whose entries, such as OPENAI_API_KEY, become the agent's variables.
  secret: ""
  resources: {}
  # The pod's user. Docket's image has 10001.
  user: 10001

policy: |
  [caps]
  max_usd = 20

# Further flags, such as --rotate=6h.
flags: []

# A Secret with the entry `password`, for a pool in PostgreSQL.
poolSecret: ""

gateway:
  port: 8787
  resources:
    requests: {cpu: 100m, memory: 256Mi}

evidence:
  # A claim of your own. Without one the chart makes a claim, which outlives the release.
  existingClaim: ""
  size: 5Gi

# From TERM to KILL. It must cover the agent's own shutdown and the writing of the receipt.
terminationGracePeriodSeconds: 60
