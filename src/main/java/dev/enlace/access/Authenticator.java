package dev.enlace.access;

import static java.util.Objects.requireNonNull;

import dev.enlace.account.Actor;
import dev.enlace.account.Role;
import dev.enlace.freshness.Heartbeat;
import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import dev.enlace.visitor.Proxies;
import dev.enlace.visitor.Sender;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.security.authentication.AuthenticationProvider;
import org.springframework.security.authentication.BadCredentialsException;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.stereotype.Component;

/** Says who sent a request, and holds them to their rate limit. */
@Component
public class Authenticator implements AuthenticationProvider {
  private final Keyring keyring;
  private final RateLimits limits;
  private final LocalRequests local;
  private final Proxies proxies;
  private final Heartbeat heartbeat;
  private final @Nullable Boolean anonymousCreation;

  /**
   * Whether links can be made without a key.
   *
   * @param anonymous if unset, only by the requests that local mode trusts
   */
  @ConfigurationProperties("enlace.access")
  record Settings(@Nullable Boolean anonymous) {}

  Authenticator(
      Settings settings,
      Keyring keyring,
      RateLimits limits,
      LocalRequests local,
      Proxies proxies,
      Heartbeat heartbeat) {
    this.keyring = keyring;
    this.limits = limits;
    this.local = local;
    this.proxies = proxies;
    this.heartbeat = heartbeat;
    this.anonymousCreation = settings.anonymous();
  }

  @Override
  public boolean supports(Class<?> type) {
    return type == UsernamePasswordAuthenticationToken.class;
  }

  /**
   * Checks the key in an attempt's credentials. Its details are the {@link Sender}. The cause of a
   * refusal is a {@link Problem}.
   */
  @Override
  public Authentication authenticate(Authentication attempt) {
    try {
      KeyAuthentication caller =
          check(
              Keyring.digest(String.valueOf(attempt.getCredentials())),
              (Sender) requireNonNull(attempt.getDetails()));
      countRequest(caller);
      return caller;
    } catch (Problem refusal) {
      throw new BadCredentialsException(refusal.body().detail(), refusal);
    }
  }

  private KeyAuthentication check(String digest, Sender sender) {
    KeyAuthentication caller = resume(digest);
    if (caller == null) {
      limits.failedAuthentication(sender);
      // Another node may have issued it since the last heartbeat.
      if (!heartbeat.isFailing()) {
        heartbeat.catchUp();
      }
      caller = resume(digest);
    }
    if (caller == null) {
      throw new Problem(
          ErrorCode.UNAUTHORIZED,
          "The key is unknown, revoked or expired. Ask an admin for a new one.");
    }
    return caller;
  }

  /** The holder of a key that was checked earlier, or null if it has stopped working. */
  public @Nullable KeyAuthentication resume(String digest) {
    Keyring.Holder holder = keyring.use(digest);
    return holder == null ? null : new KeyAuthentication(digest, holder);
  }

  /** Throws a 429 past the key's limit. */
  public void countRequest(KeyAuthentication caller) {
    limits.request(caller.holder());
  }

  public Actor withoutKey(Sender sender) {
    boolean mayCreate = anonymousCreation == null ? local.includes(sender) : anonymousCreation;
    return new Actor(proxies.networkOf(sender), mayCreate ? Role.GUEST : Role.ANONYMOUS);
  }

  /** Throws a 429 if a guest is past the limit on creations. */
  public void countCreation(Actor actor, Sender sender) {
    if (actor.role() == Role.GUEST && !local.includes(sender)) {
      limits.anonymousCreation(sender);
    }
  }
}
