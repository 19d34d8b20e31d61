"""The container's health check: exits with 0 if the dashboard on this machine answers."""

import os
import sys
from http.client import HTTPConnection

if __name__ == "__main__":
    base = os.environ.get("STREAMLIT_SERVER_BASE_URL_PATH", "").strip("/")
    connection = HTTPConnection("127.0.0.1", int(sys.argv[1]), timeout=8)
    connection.request("GET", f"/{base}/_stcore/health".replace("//", "/"))
    sys.exit(connection.getresponse().read() != b"ok")
