FROM python:3.13-slim
WORKDIR /src
COPY pyproject.toml README.md LICENSE ./
COPY agent agent
COPY cypher cypher
COPY graph_store graph_store
RUN pip install --no-cache-dir . && rm -rf /src/* && useradd --create-home clew
USER clew
WORKDIR /home/clew
EXPOSE 8470
HEALTHCHECK --interval=5s --start-period=60s \
  CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8470/health')"]
CMD ["clew", "serve", "--host", "0.0.0.0", "--workers", "2"]
