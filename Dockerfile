FROM python:3.13.15-slim-trixie AS build
WORKDIR /src
COPY pyproject.toml constraints.txt README.md ./
COPY shared shared
COPY server server
COPY client_py client_py
COPY commands commands
COPY client_web client_web
RUN python -m venv --without-pip /opt/tilerace
RUN python -m pip --python /opt/tilerace/bin/python install --no-compile --constraint constraints.txt .
# A node has no right to write .pyc files. These hold even if a builder changes the sources' times.
RUN python -m compileall -q -j 0 --invalidation-mode unchecked-hash /opt/tilerace/lib

FROM python:3.13.15-slim-trixie
# Python's own library comes without .pyc files too.
RUN python -c "import compileall, sysconfig; compileall.compile_dir(sysconfig.get_path('stdlib'), quiet=1)"
COPY --from=build /opt/tilerace /opt/tilerace
# With no Redis it keeps SQLite under /data. A VOLUME line would keep Railway from building this.
RUN install --directory --owner 10001 --group 10001 /data
# In a container a node heeds PORT and REDIS_URL, and does not show its own addresses.
ENV PATH=/opt/tilerace/bin:$PATH TILERACE_HOST=0.0.0.0 TILERACE_CONTAINER=1 XDG_DATA_HOME=/data
USER 10001:10001
EXPOSE 8765
HEALTHCHECK --interval=10s --timeout=5s --start-period=20s \
  CMD ["python", "-c", "import http.client, os; \
port = next(filter(str.isdigit, [os.getenv('TILERACE_PORT', ''), os.getenv('PORT', ''), '8765'])); \
node = http.client.HTTPConnection('127.0.0.1', int(port)); \
node.request('GET', '/readyz'); \
exit(node.getresponse().status != 200)"]
CMD ["tilerace", "serve"]
