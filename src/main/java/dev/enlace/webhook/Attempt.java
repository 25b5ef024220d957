package dev.enlace.webhook;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One try at a message. {@code error} is null if it arrived, and {@code statusCode} if nothing
 * answered.
 */
record Attempt(
    Message message, Instant at, @Nullable Integer statusCode, @Nullable String error, int millis) {
  String state() {
    return error == null ? "delivered" : message.pause() == null ? "failed" : "waiting";
  }

  Instant dueAt() {
    Duration pause = message.pause();
    return error == null || pause == null ? at : at.plus(pause);
  }
}
