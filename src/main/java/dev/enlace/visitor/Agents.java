package dev.enlace.visitor;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import ua_parser.Client;
import ua_parser.Parser;

/**
 * Classifies user agents with uap-java. Its thousand patterns take a millisecond, so answers are
 * cached.
 */
@Component
public class Agents {
  /** Real user agents say all that matters in fewer characters, and the patterns are not linear. */
  public static final int LONGEST = 400;

  private static final String UNKNOWN = "Other";
  private static final Agent NAMELESS = new Agent(Agent.Kind.SCRIPT, null, null, null);

  /** Previewers that the library does not mark as spiders. Only robots give a contact address. */
  private static final Pattern PREVIEWER =
      Pattern.compile(
          "(?i)https?://|mailto:|preview|proxy|mastodon|pleroma|iframely|embedly|^viber|microsoft"
              + " office|ms-office");

  /** Libraries that it does mark as spiders, though they fetch only what someone asks for. */
  private static final Set<String> LIBRARIES = Set.of("Java", "Python-urllib", "libwww-perl");

  private static final Pattern AUTOMATED =
      Pattern.compile("Headless|Phantom|PowerShell|Lighthouse");
  private static final Set<String> HANDHELD =
      Set.of("iOS", "Android", "KaiOS", "Windows Phone", "HarmonyOS");
  private static final Pattern TELEVISION =
      Pattern.compile("(?i)smart-?tv|hbbtv|web0s|crkey|playstation|xbox|nintendo");

  private final Parser parser = new Parser();
  private final Cache<String, Agent> known =
      Caffeine.newBuilder().maximumSize(20_000).executor(Runnable::run).build();

  public Agent of(@Nullable String userAgent) {
    return userAgent == null ? NAMELESS : known.get(cut(userAgent), this::parse);
  }

  /** The answer if it costs nothing, or else null. */
  public @Nullable Agent ifKnown(@Nullable String userAgent) {
    return userAgent == null ? NAMELESS : known.getIfPresent(cut(userAgent));
  }

  private static String cut(String userAgent) {
    return userAgent.substring(0, Math.min(userAgent.length(), LONGEST));
  }

  private Agent parse(String text) {
    Client client = parser.parse(text);
    String name = named(client.userAgent.family);
    String system = named(client.os.family);
    if ((client.device.family.equals("Spider") && !LIBRARIES.contains(client.userAgent.family))
        || PREVIEWER.matcher(text).find()) {
      return new Agent(Agent.Kind.FETCHER, name, system, null);
    }
    boolean browser =
        name != null
            && system != null
            && (text.startsWith("Mozilla/") || text.startsWith("Opera/"))
            && !AUTOMATED.matcher(text).find();
    return browser
        ? new Agent(Agent.Kind.BROWSER, name, system, device(text, client))
        : new Agent(Agent.Kind.SCRIPT, name, system, null);
  }

  private static String device(String text, Client client) {
    if (TELEVISION.matcher(text).find()) {
      return "tv";
    }
    if (client.device.family.equals("iPad")
        || text.contains("Tablet;")
        || (client.os.family.equals("Android") && !text.contains("Mobi"))) {
      return "tablet";
    }
    return HANDHELD.contains(client.os.family) || text.contains("Mobi") ? "mobile" : "desktop";
  }

  /** Some names are copied out of the text, so one that does not look like a name is dropped. */
  private static @Nullable String named(String family) {
    return !family.equals(UNKNOWN) && family.matches("[\\w .()/-]{1,40}") ? family : null;
  }
}
