# labelwire on Kafka, Postgres and Qdrant, with Prometheus and Grafana, on one machine. See docs/deploy.md.
# Postgres and Qdrant can be reached only from these containers. Their passwords can be set in a file named .env.
name: labelwire

x-checked: &checked
  interval: 10s
  timeout: 10s
  retries: 6
  start_period: 60s

x-labelwire: &labelwire
  image: labelwire:${VERSION:-0.1.0}
  pull_policy: never
  restart: unless-stopped
  read_only: true
  # Large members of a ZIP are unpacked there, so it is a volume and not memory.
  volumes: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    LABELWIRE_POSTGRES: postgres://labelwire:${POSTGRES_PASSWORD:-labelwire}@postgres:5432/labelwire?sslmode=disable
    LABELWIRE_KAFKA: kafka:19092
    LABELWIRE_QDRANT: http://qdrant:6334
    LABELWIRE_QDRANT_KEY: ${QDRANT_KEY:-labelwire}
    LABELWIRE_PUBLIC_METRICS: "true"
    LABELWIRE_LOG_FORMAT: json
  depends_on:
    kafka: {condition: service_healthy}
    postgres: {condition: service_healthy}
    qdrant: {condition: service_healthy}
  healthcheck:
    <<: *checked
    test: [CMD, curl, -fsS, "http://127.0.0.1:8080/readyz"]

services:
  api:
    <<: *labelwire
    build:
      context: .
      dockerfile: deploy/Dockerfile
      args: {VERSION: "${VERSION:-0.1.0}"}
    command: [up, --only, "api,bulk,catalog,expire,expire-cases"]
    ports: ["127.0.0.1:8080:8080"]

  labels:
    <<: *labelwire
    command: [up, --only, "parse,chunk,detect,recheck,notify"]

  vectors:
    <<: *labelwire
    command: [up, --only, "embed,upsert"]

  questions:
    <<: *labelwire
    command: [up, --only, "retrieve,extract,validate"]

  # It calls DailyMed and RxNav, so it runs only when asked for: docker compose --profile poll up -d
  poller:
    <<: *labelwire
    command: [up, --only, "poll,enrich"]
    profiles: [poll]

  kafka:
    image: apache/kafka:4.1.0
    restart: unless-stopped
    environment:
      CLUSTER_ID: bGFiZWx3aXJlLWNvbXBvcw
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@127.0.0.1:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_LISTENERS: CONTROLLER://127.0.0.1:9093,INSIDE://:19092,HOST://:9092
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: CONTROLLER:PLAINTEXT,INSIDE:PLAINTEXT,HOST:PLAINTEXT
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: "1"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: "0"
    volumes: ["kafka:/var/lib/kafka/data"]
    ports: ["127.0.0.1:9092:9092"]
    healthcheck:
      <<: *checked
      interval: 30s
      timeout: 20s
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, "kafka:19092"]

  postgres:
    image: postgres:17.6
    restart: unless-stopped
    # Statements and the details of errors can hold the text of questions, so they stay out of the log.
    command: >-
      -c max_connections=300 -c shared_buffers=512MB -c max_wal_size=2GB -c jit=off -c random_page_cost=1.1
      -c autovacuum_naptime=10s -c log_min_error_statement=panic -c log_error_verbosity=terse
    shm_size: 512mb
    environment:
      POSTGRES_USER: labelwire
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-labelwire}
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      <<: *checked
      # Over TCP, since the server that makes a new database listens only on its socket.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, labelwire]

  qdrant:
    image: qdrant/qdrant:v1.17.0
    restart: unless-stopped
    environment:
      QDRANT__SERVICE__API_KEY: ${QDRANT_KEY:-labelwire}
      QDRANT__TELEMETRY_DISABLED: "true"
    volumes: ["qdrant:/qdrant/storage"]
    healthcheck:
      <<: *checked
      # The image has no HTTP client.
      test: [CMD, bash, -c, ": </dev/tcp/127.0.0.1/6334"]

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    volumes: ["./deploy/prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]
    ports: ["127.0.0.1:9090:9090"]
    healthcheck:
      <<: *checked
      test: [CMD, wget, -qO-, "http://127.0.0.1:9090/-/ready"]

  grafana:
    image: grafana/grafana:12.2.0
    restart: unless-stopped
    environment:
      # Anyone on this machine may look, and there is no account with a known password.
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/labelwire.json
    volumes:
      - ./deploy/grafana/datasources.yml:/etc/grafana/provisioning/datasources/labelwire.yml:ro
      - ./deploy/grafana/dashboards.yml:/etc/grafana/provisioning/dashboards/labelwire.yml:ro
      - ./deploy/grafana/labelwire.json:/etc/grafana/dashboards/labelwire.json:ro
      - grafana:/var/lib/grafana
    ports: ["127.0.0.1:3000:3000"]
    healthcheck:
      <<: *checked
      test: [CMD, wget, -qO-, "http://127.0.0.1:3000/api/health"]

volumes:
  kafka:
  postgres:
  qdrant:
  prometheus:
  grafana:
