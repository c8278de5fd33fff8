# docker compose -f docker-compose.yml -f docker-compose.gpu.yml up --build
services:
  tapwise:
    image: tapwise-cuda
    build:
      args:
        EXTRAS: "[cuda]"
    environment:
      # Fails at the start, rather than falling back to the CPU.
      TAPWISE_PROVIDER: cuda
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]
