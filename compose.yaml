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
      - OCC_TRUST_EMAIL
      - OCC_CACHE_MB
      - STREAMLIT_SERVER_BASE_URL_PATH
      - STREAMLIT_SERVER_MAX_UPLOAD_SIZE
      # The address that the proxy's requests come from, as the container sees it.
      - FORWARDED_ALLOW_IPS
    volumes:
      - analyses:/data
      # For personal logins:
      # - ./.streamlit/secrets.toml:/home/occ/.streamlit/secrets.toml:ro
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  analyses:
