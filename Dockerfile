FROM eclipse-temurin:25-jdk AS build
WORKDIR /src
COPY . .
RUN ./mvnw -B -ntp -Dmaven.test.skip package

FROM eclipse-temurin:25-jre
RUN apt-get update \
    && apt-get install -y --no-install-recommends curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 10001 enlace \
    && install -d -o enlace -m 700 /data \
    && install -d -o enlace /app
COPY ops/fast-start ops/healthcheck /usr/local/bin/
USER enlace
RUN --mount=from=build,source=/src/target/enlace.jar,target=/enlace.jar fast-start /enlace.jar /app
ENV ENLACE_DATA_DIR=/data SERVER_ADDRESS=0.0.0.0
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=5s --start-period=90s CMD ["healthcheck"]
ENTRYPOINT ["java", "@/app/java-options", "-XX:MaxRAMPercentage=60", "-XX:+ExitOnOutOfMemoryError", "-jar", "/app/enlace.jar"]
