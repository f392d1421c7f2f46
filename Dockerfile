FROM python:3.13-slim AS build
WORKDIR /src
COPY . .
RUN python -m venv /opt/thetalab \
    && /opt/thetalab/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.13-slim
COPY --from=build /opt/thetalab /opt/thetalab
ENV PATH=/opt/thetalab/bin:$PATH
USER 65534:65534
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=5s --start-period=20s \
    CMD ["python", "-c", "import httpx; httpx.get('http://127.0.0.1:8000/healthz', trust_env=False).raise_for_status()"]
# Options given to `docker run`, such as --workers 4, are added to these.
ENTRYPOINT ["thetalab", "serve", "--host", "0.0.0.0", "--no-browser"]
