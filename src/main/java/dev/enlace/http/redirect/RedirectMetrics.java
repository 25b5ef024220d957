package dev.enlace.http.redirect;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.enlace.http.server.WarmUpRequests;
import dev.enlace.link.visitor.Visit;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.LongStream;
import org.springframework.stereotype.Component;

@Component
class RedirectMetrics {
  private static final Duration[] BUCKETS =
      LongStream.of(
              100, 250, 500, 1000, 2500, 5000, 10_000, 25_000, 50_000, 100_000, 500_000, 2_500_000)
          .mapToObj(micros -> Duration.of(micros, ChronoUnit.MICROS))
          .toArray(Duration[]::new);

  private final Map<Outcome, Timer> timers = new EnumMap<>(Outcome.class);

  private final WarmUpRequests warmUp;

  RedirectMetrics(MeterRegistry meters, WarmUpRequests warmUp) {
    this.warmUp = warmUp;
    for (Outcome outcome : Outcome.values()) {
      String label = outcome.name().toLowerCase(Locale.ROOT);
      Timer timer =
          Timer.builder("enlace.redirect.duration")
              .description("Time to answer a visit")
              .tag("outcome", label)
              .serviceLevelObjectives(BUCKETS)
              .register(meters);
      FunctionCounter.builder("enlace.redirects", timer, Timer::count)
          .description("Visits to short links")
          .tag("outcome", label)
          .register(meters);
      timers.put(outcome, timer);
    }
  }

  void record(Visit visit, Outcome outcome, long nanos) {
    if (!warmUp.include(visit.sender())) {
      requireNonNull(timers.get(outcome)).record(nanos, NANOSECONDS);
    }
  }
}
