# A side of a comparison: an environment's image, with a few packages exchanged.
ARG ENVIRONMENT=errdiff/environment:none
FROM ${ENVIRONMENT}
USER 0
COPY . /opt/installer/overlay
RUN /opt/installer/bin/python /opt/installer/overlay/overlay.py
USER 10001:10001
