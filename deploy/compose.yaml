# Two replicas behind HAProxy, on http://localhost:8931.
#
#   AXWRIGHT_AUTH_TOKEN=... docker compose -f deploy/compose.yaml up --build
name: axwright

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  stop_grace_period: 35s

x-replica: &replica
  <<: *confined
  build: ..
  tmpfs: ["/tmp:size=1536m,mode=1777"]
  mem_limit: 4g
  networks:
    default:
      aliases: [replicas]

x-settings: &settings
  AXWRIGHT_AUTH_TOKEN: ${AXWRIGHT_AUTH_TOKEN:?set AXWRIGHT_AUTH_TOKEN to a long random string}
  AXWRIGHT_MAX_SESSIONS: "20"
  # The browsers and /tmp, which is memory too, fit mem_limit. The downloads fit /tmp.
  AXWRIGHT_MAX_BROWSERS: "2"
  AXWRIGHT_BROWSER_MAX_MEMORY: "1024"
  AXWRIGHT_SESSION_MAX_DOWNLOADS: "50"
  AXWRIGHT_LOG_LEVEL: info

services:
  one:
    <<: *replica
    environment:
      <<: *settings
      AXWRIGHT_REPLICA: one

  two:
    <<: *replica
    environment:
      <<: *settings
      AXWRIGHT_REPLICA: two

  router:
    <<: *confined
    image: haproxy:3.2
    environment:
      REPLICAS: replicas:8931
    volumes: ["./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro"]
    ports: ["127.0.0.1:8931:8931"]
    depends_on:
      one: { condition: service_healthy }
      two: { condition: service_healthy }
