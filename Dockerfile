FROM python:3.14-slim

RUN useradd --create-home --uid 1000 user
USER user
WORKDIR /home/user/app

COPY --chown=user requirements.txt .
RUN python -m venv ../venv && ../venv/bin/pip install --no-cache-dir --requirement requirements.txt
COPY --chown=user . .

# A Space is shown in a cross-site iframe, where cookies must be cross-site and partitioned.
ENV ASRSCORE_HOSTED=1 \
    STREAMLIT_SERVER_ADDRESS=0.0.0.0 \
    STREAMLIT_SERVER_PORT=7860 \
    STREAMLIT_SERVER_HEADLESS=true \
    STREAMLIT_SERVER_XSRF_COOKIE_SAME_SITE=none \
    STREAMLIT_SERVER_XSRF_COOKIE_PARTITIONED=true \
    STREAMLIT_CLIENT_SHOW_ERROR_DETAILS=none
EXPOSE 7860
CMD ["/home/user/venv/bin/python", "-m", "asrscore", "app"]
