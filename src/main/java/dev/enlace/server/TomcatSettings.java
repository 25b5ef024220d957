package dev.enlace.server;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.logging.Log;
import org.springframework.boot.EnvironmentPostProcessor;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.logging.DeferredLogFactory;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;

/** Gives {@code server.tomcat} settings the effect that they had while Enlace ran on Tomcat. */
class TomcatSettings implements EnvironmentPostProcessor {
  private static final String PREFIX = "servertomcat";
  private static final String JETTY = "server.jetty.";

  /** By the name after the prefix, in lower case and without separators. */
  private static final Map<String, String> TWINS =
      Map.of(
          "threadsmax", JETTY + "threads.max",
          "maxconnections", JETTY + "max-connections",
          "connectiontimeout", JETTY + "connection-idle-timeout",
          "keepalivetimeout", "enlace.server.keep-alive-timeout",
          "acceptcount", "enlace.server.accept-queue",
          "maxhttpresponseheadersize", JETTY + "max-http-response-header-size",
          "maxparametercount", JETTY + "max-form-keys",
          "accesslogenabled", JETTY + "accesslog.enabled");

  private static final Pattern LOG_FIELD = Pattern.compile("%(\\{[^}]*})?(.)");
  private static final Map<String, String> LOG_FIELDS =
      Map.of(
          "h",
          "%{client}a",
          "a",
          "%{client}a",
          "A",
          "%{local}a",
          "v",
          "%{server}a",
          "p",
          "%{local}p",
          "l",
          "-",
          "b",
          "%{CLF}O",
          "B",
          "%O");

  private static final String COMMON = "%h %l %u %t \"%r\" %s %b";

  private final Log log;

  TomcatSettings(DeferredLogFactory logs) {
    log = logs.getLog(TomcatSettings.class);
  }

  @Override
  public void postProcessEnvironment(
      ConfigurableEnvironment settings, SpringApplication application) {
    var given = new HashMap<String, String>();
    var spellings = new HashMap<String, String>();
    String first = null;
    for (PropertySource<?> source : settings.getPropertySources()) {
      for (String name :
          source instanceof EnumerablePropertySource<?> listed
              ? listed.getPropertyNames()
              : new String[0]) {
        String plain = name.toLowerCase(Locale.ROOT).replaceAll("[._-]", "");
        if (plain.startsWith(PREFIX)) {
          first = requireNonNullElse(first, source.getName());
          given.putIfAbsent(
              plain.substring(PREFIX.length()), String.valueOf(source.getProperty(name)));
          spellings.putIfAbsent(plain.substring(PREFIX.length()), name);
        }
      }
    }
    if (first != null) {
      settings
          .getPropertySources()
          .addAfter(first, new MapPropertySource("tomcatTwins", twins(given)));
      given
          .keySet()
          .forEach(
              name ->
                  log.warn(
                      spellings.get(name)
                          + " has no effect now that Enlace runs on Jetty. Remove it."));
    }
    if (settings.getProperty("server.http2.enabled", Boolean.class, false)) {
      log.warn(
          "SERVER_HTTP2_ENABLED has no effect: Enlace speaks HTTP/1.1. Let a proxy offer HTTP/2.");
      settings
          .getPropertySources()
          .addFirst(new MapPropertySource("noHttp2", Map.of("server.http2.enabled", false)));
    }
  }

  /** Removes from the given settings those that it translates. */
  private Map<String, Object> twins(Map<String, String> given) {
    var twins = new HashMap<String, Object>();
    TWINS.forEach((name, twin) -> twins.compute(twin, (same, none) -> given.remove(name)));
    if (twins.containsKey(JETTY + "accesslog.enabled")) {
      boolean rotated = Boolean.parseBoolean(take(given, "accesslogrotate", "true"));
      String name =
          take(given, "accesslogprefix", "access_log")
              + (rotated ? "yyyy_mm_dd" : "")
              + take(given, "accesslogsuffix", ".log");
      twins.put(
          JETTY + "accesslog.filename",
          Path.of(take(given, "basedir", ""))
              .resolve(take(given, "accesslogdirectory", "logs"))
              .resolve(name)
              .toString());
      twins.put(
          JETTY + "accesslog.file-date-format",
          take(given, "accesslogfiledateformat", ".yyyy-MM-dd"));
      twins.put(JETTY + "accesslog.retention-period", take(given, "accesslogmaxdays", "-1"));
      twins.put(JETTY + "accesslog.append", true);
      twins.put(
          JETTY + "accesslog.custom-format", logFormat(take(given, "accesslogpattern", "common")));
    }
    return twins;
  }

  private static String take(Map<String, String> given, String name, String usual) {
    return requireNonNullElse(given.remove(name), usual);
  }

  private String logFormat(String pattern) {
    String fields =
        switch (pattern) {
          case "common" -> COMMON;
          case "combined" -> COMMON + " \"%{Referer}i\" \"%{User-Agent}i\"";
          default -> pattern;
        };
    return LOG_FIELD.matcher(fields).replaceAll(field -> Matcher.quoteReplacement(logField(field)));
  }

  private String logField(MatchResult field) {
    boolean named = field.group(1) != null;
    if ((named ? "ioT" : "utrsmUqHDT%").contains(field.group(2))) {
      return field.group();
    }
    String twin = named ? null : LOG_FIELDS.get(field.group(2));
    if (twin == null) {
      log.warn(
          "SERVER_TOMCAT_ACCESSLOG_PATTERN has "
              + field.group()
              + ", which Jetty lacks. It is logged as '-'.");
    }
    return requireNonNullElse(twin, "-");
  }
}
