# The production set-up on one host. In this folder:
#
#   cp .env.example .env    # then fill in the passwords
#   docker compose up --build --detach
#   docker compose exec server pethome admin NICKNAME
#
# Only the server is published, and only on loopback: put a reverse proxy with TLS in front.
name: pethome

x-pethome: &pethome
  build: ..
  env_file: .env
  environment:
    PETHOME_PUBLIC_URL: ${PETHOME_PUBLIC_URL:-http://127.0.0.1:${PETHOME_PORT:-8080}}
    PETHOME_DATABASE_URL: mysql://pethome:${DATABASE_PASSWORD:?see .env.example}@mariadb:3306/pethome
    PETHOME_REDIS_URL: redis://:${REDIS_PASSWORD:?see .env.example}@redis:6379
    PETHOME_AMQP_URL: amqp://pethome:${RABBITMQ_PASSWORD:?see .env.example}@rabbitmq:5672/
    # A proxy on this host reaches the container from an address of Docker's own network.
    PETHOME_TRUSTED_PROXIES: ${PETHOME_TRUSTED_PROXIES:-172.16.0.0/12,192.168.0.0/16}
  volumes:
    - uploads:/data
    # - ./keys:/keys:ro # For the gateways' key files, which .env then names as /keys/NAME.
  depends_on:
    mariadb: { condition: service_healthy }
    redis: { condition: service_healthy }
    rabbitmq: { condition: service_healthy }
  restart: unless-stopped
  stop_grace_period: 40s # Time to drain.
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-health: &health
  interval: 10s
  timeout: 10s
  retries: 6
  start_period: 60s

services:
  server:
    <<: *pethome
    command: [serve]
    ports:
      - 127.0.0.1:${PETHOME_PORT:-8080}:8080
    healthcheck:
      <<: *health
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8080/readyz"]

  # It opens no port, so there is nothing to probe.
  worker:
    <<: *pethome
    command: [worker]

  mariadb:
    image: mariadb:11.4
    environment:
      MARIADB_DATABASE: pethome
      MARIADB_USER: pethome
      MARIADB_PASSWORD: ${DATABASE_PASSWORD:?see .env.example}
      MARIADB_RANDOM_ROOT_PASSWORD: "1"
    volumes:
      - mariadb:/var/lib/mysql
    restart: unless-stopped
    healthcheck:
      <<: *health
      test: [CMD, healthcheck.sh, --connect, --innodb_initialized]

  # The database is the only truth, so Redis keeps nothing on disk.
  redis:
    image: redis:7.4-alpine
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?see .env.example}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?see .env.example}
    restart: unless-stopped
    healthcheck:
      <<: *health
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]

  rabbitmq:
    image: rabbitmq:4-alpine
    hostname: rabbitmq # Its data is filed under the host name.
    user: rabbitmq # A health check run as root could create a cookie that the broker cannot read.
    environment:
      RABBITMQ_DEFAULT_USER: pethome
      RABBITMQ_DEFAULT_PASS: ${RABBITMQ_PASSWORD:?see .env.example}
    volumes:
      - rabbitmq:/var/lib/rabbitmq
    restart: unless-stopped
    healthcheck:
      <<: *health
      test: [CMD, rabbitmq-diagnostics, -q, check_port_listener, "5672"]

volumes:
  mariadb:
  rabbitmq:
  uploads:
