package dev.enlace.http.server;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * What Spring Boot has no Jetty setting for.
 *
 * @param keepAliveTimeout how long a connection may be idle between requests. Null is as long as a
 *     request may take to arrive
 * @param acceptQueue how many new connections the system holds until they are accepted
 * @param warmUp how long the {@link WarmUp} may take. Zero leaves it out
 */
@ConfigurationProperties("enlace.server")
record ServerSettings(
    @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration keepAliveTimeout,
    @DefaultValue("4096") int acceptQueue,
    @DefaultValue("15s") @DurationUnit(ChronoUnit.SECONDS) Duration warmUp) {}
