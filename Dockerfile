ARG BASE_IMAGE=python:3.14-slim-bookworm

# This comes first, so that a change to the source does not install the toolchains again.
FROM ${BASE_IMAGE} AS system
# A new volume takes the owner of the folder that it covers.
RUN useradd --uid 10001 --no-create-home gamehall \
    && install --directory --owner gamehall --mode 700 /data /ports /runners /secret /spool
ENV PATH=/opt/gamehall/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    GAMEHALL_HOST=0.0.0.0 \
    GAMEHALL_DATA_DIR=/data
WORKDIR /data
ENTRYPOINT ["gamehall"]
CMD ["serve"]
# With HALL_RUNNER=yes the image can also build and run entrants' programs. See docs/competitions/sandbox.md.
# Java cannot be installed without the folder for its manual, which a slim image may lack.
ARG HALL_RUNNER=
ARG HALL_TOOLCHAINS="default-jdk-headless g++ gcc libc6-dev make nodejs"
RUN [ -z "$HALL_RUNNER" ] || { \
        mkdir --parents /usr/share/man/man1 \
        && apt-get update \
        && apt-get install --yes --no-install-recommends bubblewrap libseccomp2 $HALL_TOOLCHAINS \
        && rm -r /var/lib/apt/lists/*; \
    }

FROM ${BASE_IMAGE} AS wheel
RUN apt-get update && apt-get install --yes --no-install-recommends gcc libc6-dev make
WORKDIR /src
COPY . .
RUN make wheel

FROM wheel AS build
# Extras of the package, such as openspiel.
ARG HALL_EXTRAS=
RUN python -m venv /opt/gamehall \
    && /opt/gamehall/bin/pip install --no-cache-dir --constraint constraints.txt \
        "$(echo dist/*.whl)${HALL_EXTRAS:+[$HALL_EXTRAS]}"
# Outside games, as pip takes them. See docs/reference/add-a-game.md.
ARG HALL_GAMES=
RUN [ -z "$HALL_GAMES" ] || /opt/gamehall/bin/pip install --no-cache-dir --constraint constraints.txt $HALL_GAMES

FROM system
COPY --from=build /opt/gamehall /opt/gamehall
USER 10001
