# With the emulator:   TAPWISE_TOKEN=... docker compose --profile emulator up
# With the demo phone: TAPWISE_TOKEN=... TAPWISE_DEVICE=demo docker compose up
# A fleet:             TAPWISE_TOKEN=... TAPWISE_FLEET_KEY=... docker compose --profile fleet up front
name: tapwise

services:
  tapwise:
    build: .
    init: true
    environment:
      TAPWISE_TOKEN: ${TAPWISE_TOKEN:-}
      TAPWISE_DEVICE: ${TAPWISE_DEVICE:-emulator:5555}
      TAPWISE_PROVIDER: ${TAPWISE_PROVIDER:-auto}
    # Checked at the start, as a required variable would break `config`, `build`, `logs` and `down` too.
    command:
      - sh
      - -c
      - |
        if [ -z "$$TAPWISE_TOKEN" ]; then
          echo 'Set TAPWISE_TOKEN to a secret of your own: echo "TAPWISE_TOKEN=$$(openssl rand -hex 24)" >> .env' >&2
          unready=1
        fi
        if [ "$$TAPWISE_DEVICE" = emulator:5555 ] && ! getent hosts emulator > /dev/null; then
          echo 'Choose a phone: docker compose --profile emulator up, or set TAPWISE_DEVICE to demo or HOST:PORT.' >&2
          unready=1
        fi
        [ -z "$$unready" ] || exit 2
        exec tapwise serve
    ports:
      - 127.0.0.1:${TAPWISE_PORT:-8000}:8000
    volumes:
      - journal:/data
    healthcheck:
      test: [CMD, curl, --fail, --silent, --noproxy, "*", "http://127.0.0.1:8000/health"]
      interval: 15s
      timeout: 5s
      start_period: 60s
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    # An action that is under way is finished and journalled before the service ends.
    stop_grace_period: 30s
    depends_on:
      emulator:
        condition: service_healthy
        required: false

  emulator:
    # Behind a profile, as it can't start on a host without KVM.
    profiles: [emulator]
    image: budtmo/docker-android:emulator_14.0_v3.8.0-p1
    devices:
      - /dev/kvm
    environment:
      # It draws in software, so a larger screen would slow every gesture.
      EMULATOR_DEVICE: Nexus 5
      # Seconds between its 60 looks at whether Android has started. It never looks again after those.
      DEVICE_INTERVAL_WAITING: "8"
      EMULATOR_DATA_PARTITION: 2048m
      USER_BEHAVIOR_ANALYTICS: "false"
      WEB_VNC: "true"
    ports:
      - 127.0.0.1:6080:6080
    healthcheck:
      # Its adb port answers long before Android has started.
      # A failing check quotes the boot log, which `docker inspect` then shows.
      test: [CMD-SHELL, "grep -qx READY device_status || { tail -n 5 logs/device.stdout.log; exit 1; }"]
      interval: 10s
      start_period: 10m

  temporal:
    profiles: [fleet]
    # Temporal's development server, which has no authentication, so its port is not published.
    image: temporalio/temporal:1.7.0
    command: [server, start-dev, --headless, --ip, 0.0.0.0, --db-filename, /home/temporal/temporal.db]
    volumes:
      - temporal:/home/temporal
    healthcheck:
      test: [CMD, temporal, operator, namespace, describe, --namespace, default]
      interval: 5s
      start_period: 60s

  worker:
    <<: &fleet-host
      profiles: [fleet]
      build: { context: ., args: { EXTRAS: "[fleet]" } }
      init: true
      cap_drop: [ALL]
      security_opt: ["no-new-privileges:true"]
      stop_grace_period: 30s
    command: [tapwise, worker, --port, "8100", --advertise, "http://worker:8100"]
    environment:
      <<: &fleet-settings
        TAPWISE_TEMPORAL: temporal:7233
        TAPWISE_FLEET_KEY: ${TAPWISE_FLEET_KEY:-}
        TAPWISE_PROVIDER: ${TAPWISE_PROVIDER:-auto}
      TAPWISE_DEVICE: ${TAPWISE_DEVICE:-demo}
    volumes:
      - worker:/data
    # The image's check calls /health, which only a service has.
    healthcheck: { disable: true }
    depends_on:
      temporal: { condition: service_healthy }

  front:
    <<: *fleet-host
    environment:
      <<: *fleet-settings
      TAPWISE_TOKEN: ${TAPWISE_TOKEN:-}
    ports:
      - 127.0.0.1:${TAPWISE_PORT:-8000}:8000
    volumes:
      - front:/data
    depends_on:
      temporal: { condition: service_healthy }
      worker: { condition: service_started }

volumes:
  journal:
  temporal:
  worker:
  front:
