# docker compose up cpu    or    docker compose up gpu
x-service: &service
  ports: ["127.0.0.1:8000:8000"]
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped

services:
  cpu:
    <<: *service
    build: .

  gpu:
    <<: *service
    profiles: [gpu]
    build:
      context: .
      args:
        TORCH_INDEX: https://download.pytorch.org/whl/cu130
    environment:
      DIGITCAPS_DEVICE: cuda
    deploy:
      resources:
        reservations:
          devices:
            - { driver: nvidia, count: 1, capabilities: [gpu] }
