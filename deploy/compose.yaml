# DOCKET_TOKEN=$(openssl rand -hex 16) AGENT_IMAGE=my-agent docker compose -f deploy/compose.yaml up
name: docket
services:
  gateway:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    command:
      - serve
      - --resume
      - --on-breach=deny
      - --port=8787
      - --policy=/etc/docket/policy.toml
      - --docket-dir=/evidence
    environment:
      DOCKET_TOKEN: ${DOCKET_TOKEN:?give 16 or more random letters and digits}
    volumes:
      - ./policy.toml:/etc/docket/policy.toml:ro
      - evidence:/evidence
    tmpfs:
      - /tmp
      - /home/docket:uid=10001,gid=10001
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    healthcheck:
      test: [CMD, curl, -fsS, --noproxy, "*", "http://127.0.0.1:8787/docket/healthz"]
      interval: 5s
      start_period: 30s
    restart: on-failure:5
    stop_grace_period: 60s

  agent:
    image: ${AGENT_IMAGE:?name the image of your agent}
    # The gateway listens on loopback only, so the agent shares its network.
    network_mode: service:gateway
    depends_on:
      gateway:
        condition: service_healthy
        restart: true
    environment:
      DOCKET_PROXY_URL: http://127.0.0.1:8787/${DOCKET_TOKEN}/
      OPENAI_BASE_URL: http://127.0.0.1:8787/${DOCKET_TOKEN}/openai/v1
      ANTHROPIC_BASE_URL: http://127.0.0.1:8787/${DOCKET_TOKEN}/anthropic
      OPENAI_API_KEY:
      ANTHROPIC_API_KEY:

volumes:
  evidence:
