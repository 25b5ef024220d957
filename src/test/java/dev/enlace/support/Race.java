package dev.enlace.support;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Runs work on many threads that all wait at one start gate. */
public final class Race {
  private Race() {}

  public static <T> List<T> run(int runners, IntFunction<T> work) {
    ExecutorService threads = Executors.newFixedThreadPool(runners);
    try {
      var gate = new Phaser(runners);
      List<CompletableFuture<T>> results =
          IntStream.range(0, runners)
              .mapToObj(
                  i ->
                      CompletableFuture.supplyAsync(
                          () -> {
                            gate.arriveAndAwaitAdvance();
                            return work.apply(i);
                          },
                          threads))
              .toList();
      return results.stream().map(CompletableFuture::join).toList();
    } finally {
      threads.shutdownNow();
    }
  }

  /** How many runners got each status. */
  public static Map<Integer, Long> statuses(int runners, IntFunction<Answer> work) {
    return run(runners, work).stream()
        .collect(Collectors.groupingBy(Answer::status, Collectors.counting()));
  }
}
