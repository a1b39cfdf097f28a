ARG BASE_IMAGE=python:3.11-slim

FROM ${BASE_IMAGE} AS build
# For an NVIDIA GPU: --build-arg TORCH_INDEX=https://download.pytorch.org/whl/cu130
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
RUN python -m venv /opt/venv \
 && /opt/venv/bin/pip install --index-url "${TORCH_INDEX}" torch torchvision
COPY pyproject.toml README.md LICENSE /src/
COPY app /src/app
COPY models /src/models
COPY static /src/static
COPY templates /src/templates
RUN /opt/venv/bin/pip install /src

FROM ${BASE_IMAGE}
COPY --from=build /opt/venv /opt/venv
ENV PATH=/opt/venv/bin:${PATH} DIGITCAPS_HOST=0.0.0.0 DIGITCAPS_PORT=8000 PYTHONDONTWRITEBYTECODE=1
RUN useradd --uid 10001 --no-create-home digitcaps
USER 10001
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import http.client as h, os; c = h.HTTPConnection('127.0.0.1', int(os.environ['DIGITCAPS_PORT'])); c.request('GET', '/readyz'); exit(c.getresponse().status != 200)"]
CMD ["digitcaps", "serve"]
