FROM python:3.11-slim

# scikit-learn's and Numba's wheels bring their own libraries, so nothing else is installed.
# The home folder is where the server starts, also for another user given by `docker run --user`.
RUN useradd --create-home --uid 1000 occ && chmod 755 /home/occ \
    && install -d -o occ -g occ -m 700 /data

COPY requirements.txt /tmp/source/
RUN pip install --no-cache-dir -r /tmp/source/requirements.txt
COPY . /tmp/source/
RUN pip install --no-cache-dir --no-deps /tmp/source && rm -r /tmp/source

USER occ
WORKDIR /home/occ
ENV OCC_HOME=/data NUMBA_CACHE_DIR=/home/occ/kernels STREAMLIT_SERVER_HEADLESS=true
# Numba compiles for the building machine's processor. On another kind it compiles again, once.
RUN python -m occ_core.searching.warmup

VOLUME /data
EXPOSE 8501
HEALTHCHECK --interval=30s --timeout=10s --start-period=30s \
    CMD ["python", "-m", "occ_core.hosting.health", "8501"]
CMD ["occ", "dashboard", "--host", "0.0.0.0", "--port", "8501"]
