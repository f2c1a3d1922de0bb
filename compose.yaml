# Untested: this has never been built or run. docs/deployment.md has the details.
services:
  doorward:
    build: .
    restart: unless-stopped
    ports:
      - 127.0.0.1:8787:8787
    # Every other setting, such as models, sign-on and a proxy, comes from .env beside this file.
    env_file:
      - path: .env
        required: false
    environment:
      DOORWARD_HOST: 0.0.0.0
      PORT: 8787
      DATABASE_URL: postgres://postgres:${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD, in letters and digits}@postgres/doorward
      DOORWARD_SECRET: ${DOORWARD_SECRET:?set DOORWARD_SECRET, and keep a copy}
      DOORWARD_URL: ${DOORWARD_URL:-http://localhost:8787}
    stop_grace_period: 20s
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_DB: doorward
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, postgres]
      interval: 2s
      retries: 30

volumes:
  postgres:
