package dev.enlace.click;

import dev.enlace.analytics.Dimension;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Cuts a Referer down to its host, and shares the strings. Not thread-safe. */
final class Referrers {
  /** Enough of the header for a scheme and the longest host that is kept. */
  static final int LONGEST = 140;

  private static final int MOST_KNOWN = 20_000;
  private static final Pattern ORIGIN =
      Pattern.compile("[a-z][a-z0-9+.-]*://(?:[^@]*@)?([a-z0-9_.-]{1,100}?|\\[.*])\\.?(?::\\d*)?");
  private static final Pattern ADDRESS = Pattern.compile("[\\d.]+|\\[.*");

  private final Map<String, Optional<String>> hostsByOrigin = new HashMap<>();

  /** Null if there is no host. An IP address is never kept, so it counts as "other". */
  @Nullable String hostOf(@Nullable String referrer) {
    int end = referrer == null ? -1 : referrer.indexOf("://");
    if (referrer == null || end < 0) {
      return null;
    }
    end += 3;
    while (end < referrer.length() && "/?#".indexOf(referrer.charAt(end)) < 0) {
      end++;
    }
    if (hostsByOrigin.size() >= MOST_KNOWN) {
      hostsByOrigin.clear();
    }
    return hostsByOrigin.computeIfAbsent(referrer.substring(0, end), Referrers::parse).orElse(null);
  }

  private static Optional<String> parse(String origin) {
    Matcher parts = ORIGIN.matcher(origin.toLowerCase(Locale.ROOT));
    return parts.matches()
        ? Optional.of(ADDRESS.matcher(parts.group(1)).matches() ? Dimension.OTHER : parts.group(1))
        : Optional.empty();
  }
}
