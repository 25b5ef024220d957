package dev.enlace.platform.url;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.enlace.platform.problem.ErrorCode;
import dev.enlace.platform.problem.Problem;
import java.util.ArrayDeque;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/**
 * A URL that a browser can be sent to.
 *
 * <p>Only the scheme, host and port are parsed. The rest is opaque text, because URL libraries
 * refuse or rewrite ordinary addresses.
 *
 * @param url the ASCII text for the {@code Location} header
 * @param host the host in its {@linkplain Hosts#canonical canonical} spelling
 * @param port the port, or -1 for the scheme's default
 * @param rest the path, query and fragment
 */
public record Destination(String url, String host, int port, String rest) {
  public static final int MAX_LENGTH = 8000;

  private static final Pattern PARTS =
      Pattern.compile("(?i)(https?://)[/\\\\]*+([^/\\\\?#]*+)([^?#]*+)(.*)", Pattern.DOTALL);
  private static final Pattern SCHEME = Pattern.compile("([a-zA-Z][a-zA-Z0-9+.-]*+):");
  private static final Pattern OTHER_SCHEME =
      Pattern.compile(
          "(?is)(?!https?:)[a-z][a-z0-9+.-]*+:(?=.)(?:[/\\\\]{2,}+(?:[^/\\\\?#]*@)?(\\[[^]]*+]|[^/\\\\?#:]*+))?.*");
  private static final Pattern BARE_ADDRESS =
      Pattern.compile(
          "(?s)(?://)?(?:localhost|[\\p{L}\\p{M}\\p{N}_-]++(?:\\.[\\p{L}\\p{M}\\p{N}_-]++){1,20}+)(?::\\d++)?(?:[/?#].*)?");
  private static final Pattern TWO_SCHEMES = Pattern.compile("(?i)https?://https?(?::/|//).*");
  private static final Pattern WITH_PATH = Pattern.compile("[^:]++://[^/?#]");
  private static final Pattern HOST_AND_PORT =
      Pattern.compile("(\\[.*]|[^:]*)(?::(.*))?", Pattern.DOTALL);
  private static final Pattern PORT = Pattern.compile("0*+([0-9]{0,5})");
  private static final Pattern NON_ASCII = Pattern.compile("(?:%[89a-fA-F]\\p{XDigit})++");
  private static final HexFormat ESCAPES = HexFormat.of().withPrefix("%").withUpperCase();

  /** Reads the text, or throws a 400 that names the field. */
  public static Destination parse(String text, String field) {
    // Browsers drop controls at the ends; people also paste other white space there.
    String trimmed = text.trim().strip();
    if (trimmed.chars().anyMatch(Character::isISOControl)) {
      throw invalid(field, "has a line break, tab or other control character inside. Remove it.");
    }
    Matcher parts = PARTS.matcher(trimmed);
    if (!parts.matches()) {
      throw invalid(field, "must be an absolute URL that begins with http:// or https://.");
    }
    Matcher authority = HOST_AND_PORT.matcher(withoutEmptyCredentials(parts.group(2), field));
    String typedHost = authority.matches() ? authority.group(1) : "";
    String host = Hosts.canonical(typedHost);
    if (host == null) {
      throw invalid(field, "needs a host that a browser can open, as in https://example.com/.");
    }
    String scheme = parts.group(1);
    String typedPort = authority.group(2);
    int port = port(scheme, typedPort, field);
    String rest = escape(parts.group(3).replace('\\', '/') + parts.group(4));
    String url =
        scheme
            + (Hosts.isPlain(typedHost) ? typedHost : Hosts.parse(typedHost))
            + (typedPort == null ? "" : ":" + typedPort)
            + rest;
    return withinLength(new Destination(url, host, port, rest), field);
  }

  private static Destination withinLength(Destination destination, String field) {
    String url = destination.url();
    if (url.length() > MAX_LENGTH) {
      throw Problem.inField(
          ErrorCode.URL_TOO_LONG,
          field,
          "is " + url.length() + " bytes once encoded. Shorten it to " + MAX_LENGTH + " or fewer.");
    }
    return destination;
  }

  /**
   * As {@link #parse}, but of any scheme. What follows another scheme than http or https is opaque,
   * and the host is empty unless it begins with two slashes and a host.
   */
  public static Destination parseAnyScheme(String text, String field) {
    String trimmed = text.trim().strip();
    Matcher parts = OTHER_SCHEME.matcher(trimmed);
    if (!parts.matches() || trimmed.chars().anyMatch(Character::isISOControl)) {
      return parse(text, field);
    }
    String host = parts.group(1) == null ? null : Hosts.canonical(parts.group(1));
    return withinLength(new Destination(escape(trimmed), host == null ? "" : host, -1, ""), field);
  }

  /**
   * Throws a 400 for an address that was pasted after "https://", which makes a valid one on the
   * host "https".
   */
  public static void requireOneScheme(String url, String field) {
    if (TWO_SCHEMES.matcher(url).matches()) {
      throw invalid(field, "has https:// or http:// twice. Remove the first.");
    }
  }

  /** An address as people type it: example.com/menu means https. Any other text stays as it is. */
  public static String withScheme(String typed) {
    return BARE_ADDRESS.matcher(typed).matches()
        ? "https://" + typed.replaceFirst("^//", "")
        : typed;
  }

  /** The scheme that a text begins with, in lower case, or an empty string. */
  public static String schemeOf(String text) {
    Matcher scheme = SCHEME.matcher(text.trim().strip());
    return scheme.lookingAt() ? scheme.group(1).toLowerCase(Locale.ROOT) : "";
  }

  /** Whether a path can follow: it has two slashes and something after them. */
  public static boolean hasPath(String url) {
    return WITH_PATH.matcher(url).lookingAt();
  }

  /** The path as a browser sends it: with no query, no fragment and no dot segments. */
  public String path() {
    var kept = new ArrayDeque<String>();
    for (String segment : rest.split("[?#]", 2)[0].split("/", -1)) {
      String dots = segment.replaceAll("(?i)%2e", ".");
      if (dots.equals("..")) {
        kept.pollLast();
      } else if (!dots.equals(".") && !segment.isEmpty()) {
        kept.add("/" + segment);
      }
    }
    return String.join("", kept);
  }

  private static String withoutEmptyCredentials(String authority, String field) {
    int at = authority.lastIndexOf('@');
    if (at > 0 && !authority.substring(0, at).equals(":")) {
      throw invalid(field, "has a user name or password before the host. Remove it.");
    }
    return authority.substring(at + 1);
  }

  private static int port(String scheme, @Nullable String typed, String field) {
    if (typed == null || typed.isEmpty()) {
      return -1;
    }
    Matcher digits = PORT.matcher(typed);
    int port = digits.matches() ? Integer.parseInt("0" + digits.group(1)) : Integer.MAX_VALUE;
    if (port > 65535) {
      throw invalid(field, "has a port that is not a number from 0 to 65535.");
    }
    return port == (scheme.equalsIgnoreCase("https://") ? 443 : 80) ? -1 : port;
  }

  /** The text with spaces and all but ASCII percent-encoded, as it stands in a destination. */
  public static String escape(String text) {
    var escaped = new StringBuilder(text.length());
    text.codePoints()
        .forEach(
            c -> {
              if (c > ' ' && c < 0x7f) {
                escaped.append((char) c);
              } else {
                // Browsers send half a surrogate pair as the replacement character.
                int whole = Character.getType(c) == Character.SURROGATE ? 0xfffd : c;
                ESCAPES.formatHex(escaped, Character.toString(whole).getBytes(UTF_8));
              }
            });
    return escaped.toString();
  }

  /**
   * A stored destination as an address bar shows it, with its own letters for Punycode and escapes.
   * For reading only.
   */
  public static String readable(String url, String host) {
    String shown =
        host.contains("xn--") ? Strings.CI.replaceOnce(url, host, Hosts.toUnicode(host)) : url;
    return shown.indexOf('%') < 0
        ? shown
        : NON_ASCII
            .matcher(shown)
            .replaceAll(run -> new String(ESCAPES.parseHex(run.group()), UTF_8));
  }

  private static Problem invalid(String field, String complaint) {
    return Problem.inField(ErrorCode.INVALID_URL, field, complaint);
  }
}
