package dev.enlace.settings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.enlace.limit.ConcurrencyLimit;
import dev.enlace.problem.Problem;
import dev.enlace.text.Texts;
import java.text.Normalizer;
import java.time.Duration;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.security.crypto.bcrypt.BCryptPasswordEncoder;
import org.springframework.security.crypto.password.PasswordEncoder;
import org.springframework.stereotype.Component;

/**
 * Hashes and checks the passwords of links and of people. Each takes a core for a twentieth of a
 * second, so few run at once.
 */
@Component
public class Passwords {
  private static final String FIELD = "password";

  /** bcrypt reads no further. */
  private static final int MOST_BYTES = 72;

  /** A higher cost would let an imported hash hold a core for minutes. */
  private static final Pattern HASH =
      Pattern.compile("\\$2[aby]\\$(0[4-9]|1[0-2])\\$[./A-Za-z0-9]{53}");

  private static final String NO_PASSWORD = "$2a$10$" + ".".repeat(53);

  private final PasswordEncoder encoder = new BCryptPasswordEncoder();

  /** Apart, so that visitors cannot keep anyone from signing in or changing a password. */
  private final ConcurrencyLimit hashing = limit();

  private final ConcurrencyLimit checking = limit();
  private final ConcurrencyLimit signingIn = limit();

  private static ConcurrencyLimit limit() {
    return new ConcurrencyLimit(
        Math.max(1, Runtime.getRuntime().availableProcessors() / 2),
        32,
        Duration.ofSeconds(5),
        () ->
            Problem.rateLimited(
                "This node is checking as many passwords as it can. Try again shortly.", 2));
  }

  public static boolean isHash(String text) {
    return HASH.matcher(text).matches();
  }

  /**
   * The input with its password as a hash, and with no hash that the caller gave. Call it outside
   * any transaction.
   */
  public SettingsInput hashed(SettingsInput input) {
    String password = input.password();
    if (password == null && input.values().passwordHash() == null) {
      return input;
    }
    return new SettingsInput(
        input.values().withPasswordHash(password == null ? null : hash(password)),
        input.mentioned(),
        input.ttlSeconds(),
        null);
  }

  /** Throws a 400 if it cannot be a password. Call it outside any transaction. */
  public String hash(String password) {
    if (password.isBlank()) {
      throw Problem.invalid(FIELD, "cannot be empty. Send null for a link without one.");
    }
    Texts.optional(password, FIELD, MOST_BYTES);
    String text = normal(password);
    if (!fits(text) || text.chars().anyMatch(Character::isISOControl)) {
      throw Problem.invalid(FIELD, "must be one line of at most " + MOST_BYTES + " bytes.");
    }
    return requireNonNull(hashing.run(() -> encoder.encode(text)));
  }

  /** It waits, so no I/O thread may call it. */
  public boolean matches(String typed, String hash) {
    return matches(typed, hash, checking);
  }

  /** Takes as long for an account that has no password, or does not exist. */
  public boolean matchesAtSignIn(String typed, @Nullable String hash) {
    return matches(typed, hash == null ? NO_PASSWORD : hash, signingIn) && hash != null;
  }

  private boolean matches(String typed, String hash, ConcurrencyLimit limit) {
    String text = normal(typed);
    return !text.isEmpty() && fits(text) && limit.run(() -> encoder.matches(text, hash));
  }

  /** An accent matches however it was typed. */
  private static String normal(String password) {
    return Normalizer.normalize(password, Normalizer.Form.NFC);
  }

  private static boolean fits(String text) {
    return text.getBytes(UTF_8).length <= MOST_BYTES;
  }
}
