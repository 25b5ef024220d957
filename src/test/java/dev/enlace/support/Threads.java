package dev.enlace.support;

import java.util.stream.Stream;

/** Looks at where this JVM's threads are, so that a test can wait for requests to arrive. */
public final class Threads {
  private Threads() {}

  /** How many are running a method of the class. */
  public static long inside(Class<?> type) {
    return Thread.getAllStackTraces().values().stream()
        .filter(
            frames ->
                Stream.of(frames).anyMatch(frame -> frame.getClassName().equals(type.getName())))
        .count();
  }
}
