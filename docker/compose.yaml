# Two replicas on PostgreSQL, with Prometheus, for one trusted machine: there is no TLS and no
# token, and the ports are published on loopback only.
#
#   POSTGRES_PASSWORD=... docker compose -f docker/compose.yaml up --build
#   gridwend --server 127.0.0.1:50051,127.0.0.1:50061 list
name: gridwend

x-replica: &replica
  build:
    context: ..
    dockerfile: docker/Dockerfile
  command: ["--insecure"]
  environment:
    GRIDWEND_STORE: postgresql://gridwend@postgres/gridwend?sslmode=disable
    GRIDWEND_LOG_FORMAT: json
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?choose a password for the database}
  depends_on:
    postgres:
      condition: service_healthy
  networks:
    default:
      aliases: [replicas]
  read_only: true
  cap_drop: [ALL]
  mem_limit: 2g
  restart: unless-stopped
  stop_grace_period: 30s

services:
  replica-a:
    <<: *replica
    ports: ["127.0.0.1:50051:50051", "127.0.0.1:8080:8080"]

  replica-b:
    <<: *replica
    ports: ["127.0.0.1:50061:50051", "127.0.0.1:8081:8080"]

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: gridwend
      POSTGRES_PASSWORD: *password
    healthcheck:
      # Over TCP, because the image's first start runs a temporary server on the socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, gridwend]
      interval: 2s
      retries: 30
    volumes: ["postgres:/var/lib/postgresql/data"]
    restart: unless-stopped

  prometheus:
    image: prom/prometheus:v2.53.0
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["./prometheus.yaml:/etc/prometheus/prometheus.yml:ro", "prometheus:/prometheus"]
    restart: unless-stopped

volumes:
  postgres:
  prometheus:
