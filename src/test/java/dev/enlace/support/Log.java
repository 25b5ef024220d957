package dev.enlace.support;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Collects what is logged in this JVM from its making until it is closed. */
public final class Log implements AutoCloseable {
  private final ch.qos.logback.classic.Logger root =
      (ch.qos.logback.classic.Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
  private final ListAppender<ILoggingEvent> events = new ListAppender<>();

  public Log() {
    events.start();
    root.addAppender(events);
  }

  /** How many entries have the text in their message or among its causes. */
  public long count(String text) {
    synchronized (events) {
      return events.list.stream()
          .filter(
              event ->
                  (event.getFormattedMessage()
                          + (event.getThrowableProxy() == null
                              ? ""
                              : ch.qos.logback.classic.spi.ThrowableProxyUtil.asString(
                                  event.getThrowableProxy())))
                      .contains(text))
          .count();
    }
  }

  @Override
  public void close() {
    root.detachAppender(events);
  }
}
