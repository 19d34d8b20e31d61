services:
  workbench:
    build: .
    restart: unless-stopped
    # Reachable from this machine only, e.g. by a proxy that adds TLS. See docs/hosting.md.
    ports:
      - "127.0.0.1:8501:8501"
    environment:
      # Left unset, a key is generated: `docker compose logs` shows it.
      - OCC_ACCESS_KEY
      - OCC_ALLOWED
      - OCC_SCHEDULER
      - STREAMLIT_SERVER_BASE_URL_PATH
    volumes:
      - analyses:/data
      # For personal logins:
      # - ./.streamlit/secrets.toml:/home/occ/.streamlit/secrets.toml:ro
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  analyses:
